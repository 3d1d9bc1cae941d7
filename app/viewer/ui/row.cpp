#include <initializer_list>

#include "app/viewer/ui/binding.h"

namespace {

constexpr uint32_t DEEPEST_INDENT = 8;

bool accept_drop() {
    if (!ImGui::BeginDragDropTarget())
        return false;
    bool dropped = ImGui::AcceptDragDropPayload("row");
    ImGui::EndDragDropTarget();
    return dropped;
}

void draw_eye(ImDrawList *list, ImVec2 center, bool open) {
    float em = ui_ems(1);
    ImU32 color = packed(open ? UI_TEXT : UI_DIM);
    for (float lid : {-1.0f, 1.0f})
        if (open || lid > 0)
            list->AddBezierQuadratic(ImVec2(center.x - 0.48f * em, center.y),
                                     ImVec2(center.x, center.y + lid * 0.58f * em),
                                     ImVec2(center.x + 0.48f * em, center.y), color, em / 14);
    if (open)
        list->AddCircleFilled(center, 0.15f * em, color);
}

ui_row_event list_row(const ui_row &row) {
    float em = ui_ems(1), height = ImGui::GetFrameHeight();
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ImVec2 far(corner.x + ImMax(em, ImGui::GetContentRegionAvail().x), corner.y + height);
    float middle = corner.y + height / 2, eye_left = far.x - (row.in_tree ? 1.6f * em : 0);
    float arrow_left = corner.x + static_cast<float>(ImMin(row.depth, DEEPEST_INDENT)) * 0.9f * em;
    float icon_left = arrow_left + (row.in_tree ? 1.1f : 0.4f) * em;

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
    bool clicked = ImGui::InvisibleButton("row", ImVec2(far.x - corner.x, height));
    ImGui::PopStyleVar();
    ui_mark_last(row.label);
    bool hovered = ImGui::IsItemHovered();

    ImDrawList *list = ImGui::GetWindowDrawList();
    if (row.selected || hovered)
        list->AddRectFilled(corner, far, packed(row.selected ? CHOSEN : RAISED));
    if (row.can_fold)
        ImGui::RenderArrow(list, ImVec2(arrow_left + 0.1f * em, middle - 0.35f * em),
                           packed(UI_DIM), row.folded ? ImGuiDir_Right : ImGuiDir_Down, 0.7f);
    draw_icon(list, row.icon, ImVec2(icon_left + em / 2, middle), row.selected ? UI_TEXT : UI_DIM);
    ImVec4 clip(corner.x, corner.y, eye_left, far.y);
    list->AddText(nullptr, 0, ImVec2(icon_left + 1.4f * em, middle - em / 2),
                  packed(row.dimmed ? UI_DIM : UI_TEXT), row.label, nullptr, 0, &clip);
    if (row.in_tree && (hovered || row.hidden || row.selected))
        draw_eye(list, ImVec2(far.x - 0.9f * em, middle), !row.hidden);

    float x = ImGui::GetMousePos().x;
    if (row.can_drag && ImGui::BeginDragDropSource()) {
        ImGui::SetDragDropPayload("row", nullptr, 0);
        ImGui::TextUnformatted(row.label);
        ImGui::EndDragDropSource();
        return UI_ROW_GRABBED;
    }
    if (row.takes_drops && accept_drop())
        return UI_ROW_DROPPED_ON;
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right))
        return UI_ROW_GRABBED;
    if (!clicked)
        return UI_ROW_NOTHING;
    if (row.can_fold && x < icon_left)
        return UI_ROW_FOLD;
    if (x >= eye_left)
        return UI_ROW_EYE;
    return ImGui::GetIO().MouseClickedLastCount[0] > 1 ? UI_ROW_DOUBLE_CLICKED : UI_ROW_CLICKED;
}

} // namespace

ui_row_event ui_list(uint32_t count, uint32_t reveal,
                     ui_row (*describe)(const void *context, uint32_t index), const void *context,
                     uint32_t *touched) {
    float height = ImGui::GetFrameHeight(), top = static_cast<float>(reveal) * height;
    float above = top - ImGui::GetScrollY();
    if (reveal < count && (above < 0 || above + height > ImGui::GetWindowHeight()))
        ImGui::SetScrollY(ImMax(0.0f, top - ImGui::GetWindowHeight() / 2));
    ui_row_event result = UI_ROW_NOTHING;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count), height);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            ImGui::PushID(i);
            ui_row_event event = list_row(describe(context, static_cast<uint32_t>(i)));
            ImGui::PopID();
            if (event && result != UI_ROW_DROPPED_ON) {
                result = event;
                *touched = static_cast<uint32_t>(i);
            }
        }
    }
    return result;
}

bool ui_drop_area(void) {
    ImVec2 left = ImGui::GetContentRegionAvail();
    ImGui::InvisibleButton("rest",
                           ImVec2(ImMax(left.x, 1.0f), ImMax(left.y, ImGui::GetFrameHeight())));
    return accept_drop();
}
