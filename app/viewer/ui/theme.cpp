#include <initializer_list>
#include <unistd.h>

#include "app/viewer/ui/binding.h"

namespace {

// Where Debian, Fedora and Arch keep common faces. Failing all, the library has a plain one built
// in.
const char *const font_files[] = {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                  "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
                                  "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
                                  "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                                  "/usr/share/fonts/google-noto/NotoSans-Regular.ttf",
                                  "/usr/share/fonts/TTF/DejaVuSans.ttf",
                                  "/usr/share/fonts/noto/NotoSans-Regular.ttf"};

void load_font(float scale) {
    // Latin, Greek, Cyrillic and punctuation.
    static const ImWchar ranges[] = {0x20, 0x17f, 0x370, 0x4ff, 0x2010, 0x2027, 0};
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    atlas->Clear();
    // Glyphs that map one to one onto pixels stay sharp under SDL's software renderer too.
    ImFontConfig config;
    config.OversampleH = 1;
    config.PixelSnapH = true;
    config.RasterizerMultiply = 1.15f;
    for (const char *file : font_files)
        if (access(file, R_OK) == 0 &&
            atlas->AddFontFromFileTTF(file, ImFloor(15 * scale), &config, ranges))
            return;
    config.SizePixels = ImFloor(13 * scale);
    atlas->AddFontDefault(&config);
}

void paint(ui_color color, std::initializer_list<ImGuiCol> parts) {
    for (ImGuiCol part : parts)
        ImGui::GetStyle().Colors[part] = unpacked(color);
}

} // namespace

void apply_theme(float scale) {
    load_font(scale);
    ImGuiStyle &style = ImGui::GetStyle();
    style = ImGuiStyle();
    style.WindowPadding = ImVec2(10, 8);
    style.FramePadding = ImVec2(7, 4);
    style.ItemSpacing = ImVec2(6, 5);
    style.ItemInnerSpacing = ImVec2(3, 4);
    style.ScrollbarSize = 10;
    style.GrabMinSize = 24;
    style.WindowBorderSize = 0;
    // Without a GPU, SDL fills plain rectangles many times faster than it does rounded ones.
    style.ScrollbarRounding = 0;
    style.AntiAliasedLinesUseTex = false;
    style.ScaleAllSizes(scale);
    style.WindowMinSize = ImVec2(1, 1);

    paint(UI_TEXT, {ImGuiCol_Text});
    paint(UI_DIM, {ImGuiCol_TextDisabled});
    paint(PANEL, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    paint(SUNKEN, {ImGuiCol_MenuBarBg, ImGuiCol_FrameBg});
    paint(RAISED,
          {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
           ImGuiCol_Separator, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    paint(HOVERED, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_Border,
                    ImGuiCol_ScrollbarGrab});
    paint(CHOSEN, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
    paint(UI_ACCENT, {ImGuiCol_CheckMark, ImGuiCol_DragDropTarget});
    paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_NavHighlight, ImGuiCol_SliderGrab,
              ImGuiCol_SliderGrabActive});
    paint(0x00000070, {ImGuiCol_ModalWindowDimBg});
}
