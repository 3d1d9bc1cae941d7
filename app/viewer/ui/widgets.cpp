#include "app/viewer/ui/binding.h"

#include <vector>

extern "C" {
#include "scene/util/encoding.h"
}

namespace {

constexpr float LABEL_EMS = 6.8f;

float narrow_ems; // of the next field; 0 takes the rest of the line

} // namespace

labelled::labelled(const char *label) {
    ImGui::PushID(label);
    if (label[0] != '#')
        ui_label(label);
    if (label[0] != '#' && narrow_ems > 0)
        ImGui::SameLine();
    ImGui::SetNextItemWidth(narrow_ems > 0 ? ui_ems(narrow_ems) : -FLT_MIN);
    narrow_ems = 0;
}

labelled::~labelled() {
    ImGui::PopID();
}

void ui_narrow(float field_ems) {
    narrow_ems = field_ems;
}

void ui_progress(double done, double seconds) {
    ImVec2 corner = ImGui::GetCursorScreenPos(),
           size(ImGui::GetContentRegionAvail().x, ui_ems(0.6f));
    auto sweep = static_cast<float>(fmod(seconds / 1.5, 1) * 1.25);
    float from = done > 0 ? 0 : ImSaturate(sweep - 0.25f);
    float to = ImSaturate(done > 0 ? static_cast<float>(done) : sweep);
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(corner, ImVec2(corner.x + size.x, corner.y + size.y), packed(SUNKEN));
    list->AddRectFilled(ImVec2(corner.x + from * size.x, corner.y),
                        ImVec2(corner.x + to * size.x, corner.y + size.y), packed(UI_ACCENT));
    ImGui::Dummy(size);
}

void ui_text(ui_color color, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ImGui::TextColoredV(unpacked(color), format, arguments);
    va_end(arguments);
}

void ui_paragraph(ui_color color, float width_ems, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ImGui::PushTextWrapPos(ui_ems(width_ems));
    ImGui::TextColoredV(unpacked(color), format, arguments);
    ImGui::PopTextWrapPos();
    va_end(arguments);
}

void ui_tooltip(const char *text) {
    if (ImGui::IsItemHovered() && !ImGui::IsAnyItemActive())
        ImGui::SetTooltip("%s", text);
}

void ui_gap(void) {
    ImGui::Dummy(ImVec2(ui_ems(0.6f), ui_ems(0.2f)));
}

void ui_rule(void) {
    ImGui::Separator();
}

void ui_beside(float ems) {
    ImGui::SameLine(ems < 0 ? ImGui::GetContentRegionMax().x + ui_ems(ems) : ui_ems(ems));
}

void ui_label(const char *label) {
    float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    ui_text(0xb4b9c4ff, "%.*s", static_cast<int>(ImGui::FindRenderedTextEnd(label) - label), label);
    ImGui::SameLine(left + ui_ems(LABEL_EMS));
}

// The bar is taller than a button.
static void center_in_menu_bar() {
    if (ImGui::GetCurrentWindowRead()->DC.MenuBarAppending)
        ImGui::SetCursorPosY(ImFloor((ImGui::GetWindowHeight() - ImGui::GetFrameHeight()) / 2));
}

bool ui_button(const char *label, float width_ems, bool lit) {
    center_in_menu_bar();
    ImGui::PushStyleColor(ImGuiCol_Button, packed(lit ? CHOSEN : RAISED));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(lit ? 0xa06a2aff : HOVERED));
    float width = width_ems * ui_ems(1);
    bool pressed = ImGui::Button(label, ImVec2(width > 0 ? ImFloor(width) : width, 0));
    ImGui::PopStyleColor(2);
    ui_mark_last(label);
    return pressed;
}

bool ui_check(const char *label, bool *on) {
    labelled line(label);
    bool changed = ImGui::Checkbox("", on);
    ui_mark_last(label);
    return changed;
}

bool ui_color_field(const char *label, float srgb[3]) {
    labelled line(label);
    if (ImGui::ColorButton("swatch", ImVec4(srgb[0], srgb[1], srgb[2], 1),
                           ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
                           ImVec2(ImGui::CalcItemWidth(), 0)))
        ImGui::OpenPopup("picker");
    ui_mark_last(label);
    if (!ImGui::BeginPopup("picker"))
        return false;
    ImGui::SetNextItemWidth(ui_ems(15));
    bool changed =
        ImGui::ColorPicker3("##picker", srgb,
                            ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex);
    ui_mark_last("##picker");
    ImGui::EndPopup();
    return changed;
}

bool ui_begin_choice(const char *label, const char *current, float width_ems) {
    center_in_menu_bar();
    if (label[0] != '#')
        ui_label(label);
    ImGui::SetNextItemWidth(width_ems == 0 ? -FLT_MIN : ui_ems(width_ems));
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ui_mark(label, {corner.x + ui_ems(1), corner.y + ui_ems(0.8f)});
    char id[128];
    ImFormatString(id, sizeof id, "##%s", label);
    bool in_bar = ImGui::GetCurrentWindowRead()->DC.MenuBarAppending;
    ImGui::PushStyleColor(ImGuiCol_FrameBg, packed(in_bar ? RAISED : SUNKEN));
    bool open = ImGui::BeginCombo(id, current, ImGuiComboFlags_HeightLarge);
    ImGui::PopStyleColor();
    return open;
}

bool ui_option(const char *label, bool chosen) {
    bool pressed = ImGui::Selectable(label, chosen);
    ui_mark_last(label);
    return pressed;
}

void ui_end_choice(void) {
    ImGui::EndCombo();
}

ui_typing ui_text_field(const char *label, char *text, size_t size, bool take_focus) {
    labelled line(label);
    if (take_focus) {
        ImGui::SetWindowFocus(); // 1.90.1 looks for the field only in the focused window
        ImGui::SetKeyboardFocusHere();
    }
    // Dear ImGui miscounts bytes that are not UTF-8, and aborts. A file's name may have some.
    std::vector<char> shown(size);
    char *valid = utf8_copy(text, STRAY_AS_QUESTION_MARK);
    ImStrncpy(shown.data(), valid ? valid : "", size);
    free(valid);
    bool changed = ImGui::InputText("", shown.data(), size, ImGuiInputTextFlags_AutoSelectAll);
    if (changed)
        memcpy(text, shown.data(), size);
    bool typed = changed && GImGui->InputTextState.Edited;
    ui_mark_last(label);
    bool entered = ImGui::IsItemDeactivated() && ui_enter_was_pressed();
    return entered ? UI_ENTERED : typed ? UI_TYPED : UI_UNCHANGED;
}

ui_typing ui_search_field(const char *label, char *text, size_t size) {
    ImGui::SetNextItemWidth(text[0] ? -ui_ems(2) : -FLT_MIN);
    bool changed = ImGui::InputTextWithHint(label, label + strspn(label, "#"), text, size,
                                            ImGuiInputTextFlags_AutoSelectAll);
    ui_mark_last(label);
    bool entered = ImGui::IsItemDeactivated() && ui_enter_was_pressed();
    if (text[0]) {
        ImGui::SameLine();
        if (ui_button("×##search", UI_FILL, false))
            text[0] = '\0';
    }
    return entered ? UI_ENTERED : changed ? UI_TYPED : UI_UNCHANGED;
}
