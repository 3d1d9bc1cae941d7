#include "app/viewer/ui/binding.h"

#include <vector>

extern "C" {
#include "scene/util/encoding.h"
}

namespace {

constexpr float LABEL_EMS = 6.8f;

// Lays out a label, and leaves the rest of the line to the widgets made during its life.
struct labelled {
    explicit labelled(const char *label) {
        ImGui::PushID(label);
        if (label[0] != '#')
            ui_label(label);
        ImGui::SetNextItemWidth(-FLT_MIN);
    }
    ~labelled() {
        ImGui::PopID();
    }
};

// `format` keeps a number short at rest. Dragging rounds only to the drag's own step, and typing
// starts from every digit, so that neither loses the detail of a large coordinate.
bool drag_number(double *value, double speed, double min, double max, const char *format) {
    char in_use[16];
    ImGuiID id = ImGui::GetID("");
    if (GImGui->ActiveId == id && ImParseFormatPrecision(format, 3) != 0) {
        if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2) && !ImGui::TempInputIsActive(id))
            ImFormatString(in_use, sizeof in_use, "%%.%df",
                           ImClamp(static_cast<int>(ceil(-log10(speed))), 0, 12));
        else
            ImFormatString(in_use, sizeof in_use, "%%.%dg",
                           static_cast<float>(*value) == *value ? 7 : 14);
        format = in_use;
    }
    return ImGui::DragScalar("", ImGuiDataType_Double, value, static_cast<float>(speed), &min, &max,
                             format);
}

// A bar that fills from the left reads better than a knob, and never hides the number.
bool slider(double *value, double min, double max, const char *format) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float width = ImGui::CalcItemWidth(), bottom = corner.y + ImGui::GetFrameHeight();
    float filled = ImFloor(width * ImSaturate(static_cast<float>((*value - min) / (max - min))));
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(corner, ImVec2(corner.x + width, bottom), packed(SUNKEN));
    if (filled > 0 && !ImGui::TempInputIsActive(ImGui::GetID("")))
        list->AddRectFilled(corner, ImVec2(corner.x + filled, bottom), packed(0x5c4326ff));
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
    ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, packed(0xffffff14));
    ImGui::PushStyleColor(ImGuiCol_FrameBgActive, packed(0xffffff14));
    bool changed = drag_number(value, (max - min) / width, min, max, format);
    ImGui::PopStyleColor(3);
    return changed;
}

} // namespace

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

bool ui_numbers(const char *label, double *values, uint32_t count, double speed, double min,
                double max, const char *format) {
    labelled line(label);
    bool changed = false;
    ImGui::PushMultiItemsWidths(static_cast<int>(count), ImGui::CalcItemWidth());
    for (uint32_t i = 0; i < count; i++) {
        ImGui::PushID(static_cast<int>(i));
        if (i)
            ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
        changed |= speed == 0 ? slider(&values[i], min, max, format)
                              : drag_number(&values[i], speed, min, max, format);
        if (!i)
            ui_mark_last(label);
        ImVec2 corner = ImGui::GetItemRectMin();
        if (count == 3)
            ImGui::GetWindowDrawList()->AddRectFilled(
                corner, ImVec2(corner.x + ui_ems(0.15f), ImGui::GetItemRectMax().y),
                packed(UI_AXIS_COLOR(i)));
        ImGui::PopID();
        ImGui::PopItemWidth();
    }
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
