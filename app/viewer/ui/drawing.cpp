#include "app/viewer/ui/binding.h"

namespace {

ImDrawList *trace(const ui_point *points, uint32_t count) {
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    for (uint32_t i = 0; i < count; i++)
        list->PathLineTo(ImVec2(points[i].x, points[i].y));
    return list;
}

} // namespace

void draw_icon(ImDrawList *list, ui_icon icon, ImVec2 center, ui_color color) {
    float em = ui_ems(1), line = ImMax(1.0f, ImFloor(em / 12));
    ImU32 ink = packed(color);
    auto at = [&](float x, float y) {
        return ImVec2(ImFloor(center.x) + roundf(x * em), ImFloor(center.y) + roundf(y * em));
    };
    switch (icon) {
    case UI_ICON_FOLDER:
        list->AddRectFilled(at(-0.42f, -0.36f), at(-0.05f, -0.2f), ink);
        list->AddRectFilled(at(-0.42f, -0.2f), at(0.42f, 0.36f), ink);
        break;
    case UI_ICON_FILE:
        list->AddRect(at(-0.3f, -0.4f), at(0.3f, 0.4f), ink, 0, 0, line);
        break;
    case UI_ICON_SHAPE:
        list->AddCircleFilled(at(0, 0), 0.35f * em, ink, 16);
        break;
    case UI_ICON_MESH:
        list->AddTriangleFilled(at(0, -0.38f), at(0.42f, 0.34f), at(-0.42f, 0.34f), ink);
        break;
    case UI_ICON_LIGHT:
        list->AddCircleFilled(at(0, 0), 0.2f * em, ink, 12);
        for (int i = 0; i < 8; i++) {
            float x = cosf(IM_PI / 4 * static_cast<float>(i)),
                  y = sinf(IM_PI / 4 * static_cast<float>(i));
            ImVec2 dot = at(0.4f * x, 0.4f * y);
            list->AddRectFilled(ImVec2(dot.x - line, dot.y - line),
                                ImVec2(dot.x + line, dot.y + line), ink);
        }
        break;
    }
}

void ui_clip_overlay(ui_rect area) {
    ImGui::GetBackgroundDrawList()->PushClipRect(ImVec2(area.x, area.y),
                                                 ImVec2(area.x + area.width, area.y + area.height));
}

void ui_draw_line(const ui_point *points, uint32_t count, ui_color color, float width) {
    trace(points, count)->PathStroke(packed(color), 0, width);
}

void ui_draw_patch(const ui_point *points, uint32_t count, ui_color color) {
    trace(points, count)->PathFillConvex(packed(color));
}

void ui_draw_disk(ui_point center, float radius, ui_color color) {
    ImGui::GetBackgroundDrawList()->AddCircleFilled(ImVec2(center.x, center.y), radius,
                                                    packed(color), 20);
}

void ui_draw_icon(ui_icon icon, ui_point center, ui_color color) {
    draw_icon(ImGui::GetBackgroundDrawList(), icon, ImVec2(center.x, center.y), color);
}

void ui_draw_text(ui_point center, const char *text, ui_color color, ui_color background) {
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    ImVec2 size = ImGui::CalcTextSize(text), padding = ImGui::GetStyle().FramePadding;
    ImVec2 corner(ImFloor(center.x - size.x / 2), ImFloor(center.y - size.y / 2));
    list->AddRectFilled(ImVec2(corner.x - padding.x, corner.y - padding.y),
                        ImVec2(corner.x + size.x + padding.x, corner.y + size.y + padding.y),
                        packed(background));
    list->AddText(corner, packed(color), text);
}
