// Fields of numbers. Dear ImGui drags them, but what is typed is read here: it would take "1+0.5"
// for 1, and "1,5" for 15.
#include "app/viewer/ui/binding.h"

extern "C" {
#include "app/editor/arithmetic.h"
}

namespace {

// The one field that is being typed in.
struct {
    ImGuiID id;
    double before;
    char text[96];
    bool is_wrong;
    char refused[96]; // what an earlier one was left with
} typing;

void end_typing() {
    if (typing.is_wrong)
        ImStrncpy(typing.refused, typing.text, sizeof typing.refused);
    typing.is_wrong = false;
}

void start_typing(ImGuiID id, double before) {
    end_typing();
    typing.id = id;
    typing.before = before;
    ImStrncpy(typing.text, GImGui->InputTextState.InitialTextA.Data, sizeof typing.text);
}

ui_edit type_number(ImGuiID id, double *value) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ImRect box(corner,
               ImVec2(corner.x + ImGui::CalcItemWidth(), corner.y + ImGui::GetFrameHeight()));
    ImGui::ItemSize(box, ImGui::GetStyle().FramePadding.y);
    ImGui::ItemAdd(box, id, &box, ImGuiItemFlags_Inputable);
    ImGui::PushStyleColor(ImGuiCol_Text, packed(typing.is_wrong ? UI_ERROR : UI_TEXT));
    ImGui::TempInputText(box, id, "", typing.text, sizeof typing.text,
                         ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleColor();
    if (ImGui::IsKeyPressed(ImGuiKey_Enter, false))
        claim_enter();
    bool is_cancelled = ImGui::IsKeyPressed(ImGuiKey_Escape, false);
    if (!is_cancelled && !GImGui->InputTextState.Edited)
        return {};
    typing.is_wrong = !is_cancelled && !arithmetic_evaluate(typing.text, value);
    if (is_cancelled || typing.is_wrong)
        *value = typing.before;
    return {1, false, is_cancelled || typing.is_wrong};
}

// `format` keeps a number short at rest. Dragging rounds only to the drag's own step, and typing
// starts from every digit, so that neither loses the detail of a large coordinate.
ui_edit edit_number(double *value, double speed, double min, double max, const char *format) {
    char in_use[16];
    ImGuiID id = ImGui::GetID("");
    if (ImGui::TempInputIsActive(id))
        return type_number(id, value);
    if (GImGui->ActiveId == id && ImParseFormatPrecision(format, 3) != 0) {
        if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2))
            ImFormatString(in_use, sizeof in_use, "%%.%df",
                           ImClamp(static_cast<int>(ceil(-log10(speed))), 0, 12));
        else
            ImFormatString(in_use, sizeof in_use, "%%.%dg",
                           static_cast<float>(*value) == *value ? 7 : 14);
        format = in_use;
    }
    double dragged = *value;
    bool changed = ImGui::DragScalar("", ImGuiDataType_Double, &dragged, static_cast<float>(speed),
                                     &min, &max, format);
    if (ImGui::TempInputIsActive(id)) {
        start_typing(id, *value);
        return {};
    }
    *value = dragged;
    return {changed, changed, false};
}

// A bar that fills from the left reads better than a knob, and never hides the number.
ui_edit slider(double *value, double min, double max, const char *format) {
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
    ui_edit edit = edit_number(value, (max - min) / width, min, max, format);
    ImGui::PopStyleColor(3);
    edit.is_dragged = false; // it shows a level, which all that it stands for should share
    return edit;
}

void mark_axis(const char *label, uint32_t axis, uint32_t count) {
    char named[96];
    ImFormatString(named, sizeof named, "%.*s %c",
                   static_cast<int>(ImGui::FindRenderedTextEnd(label) - label), label, "xyz"[axis]);
    ui_mark_last(axis ? named : label);
    ImVec2 corner = ImGui::GetItemRectMin();
    if (count == 3)
        ImGui::GetWindowDrawList()->AddRectFilled(
            corner, ImVec2(corner.x + ui_ems(0.15f), ImGui::GetItemRectMax().y),
            packed(UI_AXIS_COLOR(axis)));
}

} // namespace

ui_edit ui_numbers(const char *label, double *values, uint32_t count, double speed, double min,
                   double max, const char *format) {
    labelled line(label);
    ui_edit all = {};
    ImGui::PushMultiItemsWidths(static_cast<int>(count), ImGui::CalcItemWidth());
    for (uint32_t i = 0; i < count; i++) {
        ImGui::PushID(static_cast<int>(i));
        if (i)
            ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
        ui_edit edit = speed == 0 ? slider(&values[i], min, max, format)
                                  : edit_number(&values[i], speed, min, max, format);
        if (edit.changed)
            all = {1u << i, edit.is_dragged, edit.is_withdrawn};
        mark_axis(label, i, count);
        ImGui::PopID();
        ImGui::PopItemWidth();
    }
    return all;
}

bool ui_take_refused_text(char *text, size_t size) {
    if (!ImGui::TempInputIsActive(typing.id))
        end_typing();
    ImStrncpy(text, typing.refused, size);
    typing.refused[0] = '\0';
    return text[0];
}
