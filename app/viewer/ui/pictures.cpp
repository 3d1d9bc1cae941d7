#include "app/viewer/ui/binding.h"

void ui_set_picture(screen_texture **texture, const void *rgba, uint32_t width, uint32_t height) {
    screen_texture_destroy(*texture);
    *texture = screen_texture_create(rgba, width, height, true);
}

void ui_picture(screen_texture *texture) {
    ui_point whole = screen_texture_size(texture);
    float room = ImGui::GetContentRegionAvail().x;
    float scale = ImMin(room / whole.x, ImGui::GetIO().DisplaySize.y / 2 / whole.y);
    ImVec2 size(ImFloor(whole.x * scale), ImFloor(whole.y * scale));
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImFloor((room - size.x) / 2));
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled(corner, ImVec2(corner.x + size.x, corner.y + size.y),
                                              IM_COL32_WHITE);
    ImGui::Image(texture, size);
}

bool ui_swatch(const char *label, screen_texture *texture, uint32_t index, uint32_t columns,
               bool lit) {
    float gap = ui_ems(0.3f), count = static_cast<float>(columns);
    float side = ImMax(1.0f, ImFloor((ImGui::GetContentRegionMax().x - gap * (count - 1)) / count));
    if (index % columns)
        ImGui::SameLine(0, gap);
    ImVec2 corner = ImGui::GetCursorScreenPos(), far(corner.x + side, corner.y + side);
    bool pressed = ImGui::InvisibleButton(label, ImVec2(side, side + ui_ems(1.3f)));
    ui_mark_last(label);
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (texture)
        list->AddImage(texture, corner, far);
    else
        list->AddRectFilled(corner, far, packed(SUNKEN));
    if (lit || ImGui::IsItemHovered())
        list->AddRect(corner, far, packed(lit ? UI_ACCENT : UI_TEXT), 0, 0, ui_ems(0.15f));
    float size = ImGui::GetFontSize(), width = ImGui::CalcTextSize(label).x;
    ImVec4 clip(corner.x, far.y, far.x + gap, far.y + 2 * size);
    list->AddText(nullptr, 0, ImVec2(corner.x + ImFloor(ImMax(side - width, 0.0f) / 2), far.y + 2),
                  packed(lit ? UI_ACCENT : UI_TEXT), label, nullptr, 0, &clip);
    return pressed;
}
