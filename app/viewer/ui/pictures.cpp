#include "app/viewer/ui/binding.h"

void ui_set_picture(SDL_Texture **texture, const void *rgba, uint32_t width, uint32_t height) {
    if (*texture)
        SDL_DestroyTexture(*texture);
    *texture =
        SDL_CreateTexture(current_renderer(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                          static_cast<int>(width), static_cast<int>(height));
    SDL_UpdateTexture(*texture, nullptr, rgba, static_cast<int>(4 * width));
    SDL_SetTextureBlendMode(*texture, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(*texture, SDL_ScaleModeLinear);
}

void ui_picture(SDL_Texture *texture) {
    int width = 1, height = 1;
    SDL_QueryTexture(texture, nullptr, nullptr, &width, &height);
    float room = ImGui::GetContentRegionAvail().x;
    float scale = ImMin(room / static_cast<float>(width),
                        ImGui::GetIO().DisplaySize.y / 2 / static_cast<float>(height));
    ImVec2 size(ImFloor(static_cast<float>(width) * scale),
                ImFloor(static_cast<float>(height) * scale));
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImFloor((room - size.x) / 2));
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled(corner, ImVec2(corner.x + size.x, corner.y + size.y),
                                              IM_COL32_WHITE);
    ImGui::Image(texture, size);
}

bool ui_swatch(const char *label, SDL_Texture *texture, uint32_t index, uint32_t columns,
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
