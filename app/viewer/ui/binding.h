// What the files of the binding share.
#pragma once

#include <imgui.h>
#include <imgui_internal.h>

#include "app/viewer/ui/ui.h"

constexpr ui_color PANEL = 0x22242affu, SUNKEN = 0x191a1fffu, RAISED = 0x33363fffu,
                   HOVERED = 0x434753ffu, CHOSEN = 0x8a5a22ffu;

inline ImU32 packed(ui_color color) {
    return __builtin_bswap32(color);
}

inline ImVec4 unpacked(ui_color color) {
    return ImGui::ColorConvertU32ToFloat4(packed(color));
}

// Lays out a label, and leaves the rest of the line to the widgets made during its life.
struct labelled {
    explicit labelled(const char *label);
    ~labelled();
};

// Keeps this frame's Enter from ui_enter_was_pressed, and so from a dialog's default button.
void claim_enter();
void draw_icon(ImDrawList *list, ui_icon icon, ImVec2 center, ui_color color);
// Loads the font and sets the style.
void apply_theme(float scale);
