#include <initializer_list>

#include "app/viewer/ui/binding.h"

namespace {

bool holds_key; // the press on the active track was on a key

struct ruler {
    ImRect box;
    double span;

    float x_of(double frame) const {
        return ImFloor(box.Min.x + static_cast<float>(frame / span) * box.GetWidth());
    }
    double frame_at(float x) const {
        return ImClamp(round((x - box.Min.x) / box.GetWidth() * span), 0.0, span);
    }
};

void draw_numbers(ImDrawList *list, const ruler &r) {
    double least = ui_ems(3.5f) * r.span / r.box.GetWidth(), step = pow(10, floor(log10(least)));
    for (double factor : {2.0, 2.5, 2.0})
        step *= step < least ? factor : 1;
    step = ImMax(step, 1.0);
    for (int tick = 0; tick * step < r.span; tick++) {
        char number[16];
        ImFormatString(number, sizeof number, "%.0f", tick * step);
        float x = r.x_of(tick * step);
        list->AddRectFilled(ImVec2(x, r.box.Min.y), ImVec2(x + 1, r.box.Max.y), packed(HOVERED));
        list->AddText(ImVec2(x + ui_ems(0.3f), r.box.Min.y + 2), packed(UI_DIM), number);
    }
}

void draw_key(ImDrawList *list, ImVec2 at, ui_color color) {
    float reach = ui_ems(0.42f);
    list->AddQuadFilled(ImVec2(at.x, at.y - reach), ImVec2(at.x + reach, at.y),
                        ImVec2(at.x, at.y + reach), ImVec2(at.x - reach, at.y), packed(color));
}

void mark_frame(const char *label, const ruler &r, double frame) {
    char named[160];
    ImFormatString(named, sizeof named, "%s %.0f", label, frame);
    ui_mark(named, {r.x_of(frame), r.box.GetCenter().y});
}

} // namespace

ui_track_event ui_track(const char *label, ui_track_view view, const double *keys, uint32_t count,
                        double *frame) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float width = ImMax(ImGui::GetContentRegionAvail().x, ui_ems(10)), height = ui_ems(1.3f);
    ruler r = {
        ImRect(corner.x + ui_ems(8), corner.y, corner.x + width - ui_ems(0.5f), corner.y + height),
        view.span};
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 2));
    ImGui::InvisibleButton("track", ImVec2(width, height));
    ImGui::PopStyleVar();

    ImDrawList *list = ImGui::GetWindowDrawList();
    ImVec4 clip(corner.x, corner.y, r.box.Min.x - ui_ems(0.6f), r.box.Max.y);
    list->AddText(nullptr, 0, ImVec2(corner.x, corner.y + 2), packed(UI_DIM), label, nullptr, 0,
                  &clip);
    list->AddRectFilled(r.box.Min, r.box.Max, packed(SUNKEN));
    list->AddRectFilled(r.box.Min, ImVec2(r.x_of(view.last), r.box.Max.y), packed(0x2c2f37ff));
    if (!keys)
        draw_numbers(list, r);
    float now = r.x_of(view.now), mouse = ImGui::GetMousePos().x, nearest = ui_ems(0.5f);
    list->AddRectFilled(ImVec2(now - 1, corner.y), ImVec2(now + 1, r.box.Max.y + 2),
                        packed(0x4696faff));

    *frame = r.frame_at(mouse);
    bool is_pressed = ImGui::IsItemActivated();
    holds_key &= !is_pressed;
    for (uint32_t i = 0; keys && i < count; i++) {
        float x = r.x_of(keys[i]);
        draw_key(list, ImVec2(x, r.box.GetCenter().y), keys[i] == view.now ? UI_ACCENT : UI_TEXT);
        mark_frame(label, r, keys[i]);
        if (is_pressed && fabsf(x - mouse) < nearest) {
            nearest = fabsf(x - mouse);
            *frame = keys[i];
            holds_key = true;
        }
    }
    if (!keys)
        ui_mark("ruler", {r.x_of(0), r.box.GetCenter().y});
    if (!ImGui::IsItemActive())
        return UI_TRACK_NOTHING;
    if (!holds_key)
        return UI_TRACK_SCRUBBED;
    return is_pressed                                      ? UI_TRACK_KEY_GRABBED
           : ImGui::IsMouseDragging(ImGuiMouseButton_Left) ? UI_TRACK_KEY_DRAGGED
                                                           : UI_TRACK_NOTHING;
}
