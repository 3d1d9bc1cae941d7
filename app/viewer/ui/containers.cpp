#include "app/viewer/ui/binding.h"

namespace {

constexpr ImGuiWindowFlags FIXED = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                                   ImGuiWindowFlags_NoScrollbar |
                                   ImGuiWindowFlags_NoScrollWithMouse;

bool begin_window(const char *name, ImGuiWindowFlags flags) {
    bool open = ImGui::Begin(name, nullptr, FIXED | flags);
    if (!open)
        ImGui::End();
    return open;
}

void push_menu_spacing() {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(ui_ems(0.8f), ui_ems(0.55f)));
}

} // namespace

bool ui_begin_panel(const char *name, ui_rect place, bool is_bar) {
    ImGui::SetNextWindowPos(ImVec2(place.x, place.y));
    ImGui::SetNextWindowSize(ImVec2(place.width, place.height));
    ImVec2 padding = ImGui::GetStyle().WindowPadding;
    if (is_bar)
        padding.y = ImFloor((place.height - ui_ems(1)) / 2);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(is_bar ? SUNKEN : PANEL));
    bool open = begin_window(name, ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    return open;
}

bool ui_begin_card(const char *name, ui_point anchor, bool from_top, bool takes_mouse) {
    ImGui::SetNextWindowPos(ImVec2(anchor.x, anchor.y), ImGuiCond_Always, ImVec2(0.5f, !from_top));
    return begin_window(name,
                        ImGuiWindowFlags_AlwaysAutoResize |
                            (takes_mouse ? ImGuiWindowFlags_None : ImGuiWindowFlags_NoInputs));
}

void ui_end_panel(void) {
    ImGui::End();
}

bool ui_divider(const char *name, ui_rect place) {
    ImGui::SetNextWindowPos(ImVec2(place.x, place.y));
    ImGui::SetNextWindowSize(ImVec2(place.width, place.height));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
    bool open = begin_window(name, ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar();
    if (!open)
        return false;
    ImGui::InvisibleButton("edge", ImVec2(place.width, place.height));
    ui_mark_last(name);
    bool is_held = ImGui::IsItemActive();
    if (is_held || ImGui::IsItemHovered())
        ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                                  packed(is_held ? UI_ACCENT : HOVERED));
    ImGui::End();
    return is_held;
}

bool ui_begin_dialog(const char *title, float width_ems) {
    if (!ImGui::IsPopupOpen(title))
        ImGui::OpenPopup(title);
    const ImGuiViewport *screen = ImGui::GetMainViewport();
    float width = ImMin(ui_ems(width_ems), screen->Size.x);
    ImGui::SetNextWindowPos(screen->GetCenter(), ImGuiCond_Always, ImVec2(0.5f, 0.5f));
    ImGui::SetNextWindowSizeConstraints(ImVec2(width, 0), ImVec2(width, screen->Size.y));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(ui_ems(1), ui_ems(1)));
    bool open = ImGui::BeginPopupModal(title, nullptr,
                                       ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    GImGui->DimBgRatio = 1; // a fade would need frames that nothing else asks for
    return open;
}

void ui_end_dialog(bool close) {
    if (close)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

bool ui_begin_menu_bar(void) {
    ImVec2 padding = ImGui::GetStyle().FramePadding;
    padding.y = (ui_ems(UI_MENU_BAR_EMS) - ui_ems(1)) / 2;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, padding);
    bool open = ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar();
    return open;
}

void ui_end_menu_bar(void) {
    ImGui::EndMainMenuBar();
}

bool ui_begin_menu(const char *label) {
    push_menu_spacing();
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ui_mark(label, {corner.x + ui_ems(1), corner.y + ui_ems(0.8f)});
    bool open = ImGui::BeginMenu(label);
    if (!open)
        ImGui::PopStyleVar();
    return open;
}

void ui_end_menu(void) {
    ImGui::EndMenu();
    ImGui::PopStyleVar();
}

bool ui_menu_item(const char *label, const char *keys, bool checked, bool enabled) {
    bool chosen = ImGui::MenuItem(label, keys, checked, enabled);
    ui_mark_last(label);
    return chosen;
}

bool ui_begin_context_menu(void) {
    bool open = ImGui::BeginPopupContextWindow("menu");
    if (open)
        push_menu_spacing();
    return open;
}

void ui_end_context_menu(void) {
    ImGui::PopStyleVar();
    ImGui::EndPopup();
}

bool ui_tabs(const char *const *names, uint32_t *chosen, bool has_choice) {
    uint32_t count = 0;
    float spare = ImGui::GetContentRegionAvail().x + 1;
    while (names[count])
        spare -= ImGui::CalcTextSize(names[count++]).x + 1;
    bool pressed = false;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(0, ImGui::GetStyle().FramePadding.y));
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            ImGui::SameLine(0, 1);
        float width = ImGui::CalcTextSize(names[i]).x + spare / static_cast<float>(count);
        if (ui_button(names[i], i + 1 < count ? width / ui_ems(1) : -FLT_MIN,
                      has_choice && i == *chosen)) {
            *chosen = i;
            pressed = true;
        }
    }
    ImGui::PopStyleVar();
    return pressed;
}

bool ui_section(const char *title, bool starts_open) {
    ImGui::Spacing();
    ImGui::PushStyleColor(ImGuiCol_Header, packed(0x2c2f37ff));
    bool open = ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    ImGui::PopStyleColor();
    ui_mark_last(title);
    return open;
}

void ui_begin_scroll(const char *name, float height_ems, bool sunken) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, packed(sunken ? SUNKEN : 0));
    ImGui::BeginChild(name, ImVec2(0, ui_ems(height_ems)));
    ImGui::PopStyleColor();
}

void ui_end_scroll(void) {
    ImGui::EndChild();
}

void ui_push_id(uint32_t id) {
    ImGui::PushID(static_cast<int>(id));
}

void ui_pop_id(void) {
    ImGui::PopID();
}
