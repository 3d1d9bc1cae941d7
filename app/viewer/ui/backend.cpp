// Carries input from the screen to Dear ImGui, and its triangles back.
//
// The library's own SDL back end asks the system where the mouse is, which would leave scripts out.
#include "app/viewer/ui/binding.h"

namespace {

struct backend {
    screen_texture *font;
    char sought[256];
    bool found, found_in_popup;
    ui_point found_at;
    int enter_claimed_in_frame;
};

backend &state() {
    return *static_cast<backend *>(ImGui::GetIO().UserData);
}

// Shortcuts follow the letter on a key, and not its place.
constexpr struct {
    SDL_Keycode code;
    ImGuiKey key;
} known_keys[] = {{SDLK_TAB, ImGuiKey_Tab},
                  {SDLK_LEFT, ImGuiKey_LeftArrow},
                  {SDLK_RIGHT, ImGuiKey_RightArrow},
                  {SDLK_UP, ImGuiKey_UpArrow},
                  {SDLK_DOWN, ImGuiKey_DownArrow},
                  {SDLK_PAGEUP, ImGuiKey_PageUp},
                  {SDLK_PAGEDOWN, ImGuiKey_PageDown},
                  {SDLK_HOME, ImGuiKey_Home},
                  {SDLK_END, ImGuiKey_End},
                  {SDLK_INSERT, ImGuiKey_Insert},
                  {SDLK_DELETE, ImGuiKey_Delete},
                  {SDLK_BACKSPACE, ImGuiKey_Backspace},
                  {SDLK_SPACE, ImGuiKey_Space},
                  {SDLK_RETURN, ImGuiKey_Enter},
                  {SDLK_KP_ENTER, ImGuiKey_Enter},
                  {SDLK_ESCAPE, ImGuiKey_Escape},
                  {SDLK_a, ImGuiKey_A},
                  {SDLK_c, ImGuiKey_C},
                  {SDLK_v, ImGuiKey_V},
                  {SDLK_x, ImGuiKey_X},
                  {SDLK_y, ImGuiKey_Y},
                  {SDLK_z, ImGuiKey_Z}};

// Since 1.87 the library takes keys as events.
#if IMGUI_VERSION_NUM < 18700
void prepare_keys(ImGuiIO &io) {
    for (int i = 0; i < ImGuiKey_COUNT; i++)
        io.KeyMap[i] = i;
}

void set_key(ImGuiIO &io, ImGuiKey key, bool down) {
    io.KeysDown[key] = down;
}

void set_modifiers(ImGuiIO &io, unsigned held) {
    io.KeyCtrl = held & KMOD_CTRL;
    io.KeyShift = held & KMOD_SHIFT;
    io.KeyAlt = held & KMOD_ALT;
}
#else
void prepare_keys(ImGuiIO &io) {
    io.ConfigInputTrickleEventQueue = false; // each press has a frame to itself already
}

void set_key(ImGuiIO &io, ImGuiKey key, bool down) {
    io.AddKeyEvent(key, down);
}

void set_modifiers(ImGuiIO &io, unsigned held) {
    io.AddKeyEvent(ImGuiMod_Ctrl, held & KMOD_CTRL);
    io.AddKeyEvent(ImGuiMod_Shift, held & KMOD_SHIFT);
    io.AddKeyEvent(ImGuiMod_Alt, held & KMOD_ALT);
}
#endif

static_assert(sizeof(screen_vertex) == sizeof(ImDrawVert) && sizeof(ImDrawIdx) == 2);

} // namespace

void ui_start(void) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.UserData = IM_NEW(backend){nullptr, "", false, false, {}, -1};
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.GetClipboardTextFn = [](void *) { return screen_read_clipboard(); };
    io.SetClipboardTextFn = [](void *, const char *text) {
        failure ignored;
        screen_write_clipboard(text, &ignored);
    };
    prepare_keys(io);
}

void ui_stop(void) {
    screen_texture_destroy(state().font);
    IM_DELETE(&state());
    ImGui::DestroyContext();
}

bool ui_set_scale(float scale) {
    apply_theme(scale);
    unsigned char *pixels;
    int width, height;
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    screen_texture *&font = state().font;
    screen_texture_destroy(font);
    font = screen_texture_create(pixels, static_cast<uint32_t>(width),
                                 static_cast<uint32_t>(height), false);
    return font;
}

void ui_feed(const SDL_Event *event) {
    ImGuiIO &io = ImGui::GetIO();
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        for (const auto &known : known_keys)
            if (known.code == event->key.keysym.sym)
                set_key(io, known.key, event->type == SDL_KEYDOWN);
    } else if (event->type == SDL_TEXTINPUT) {
        io.AddInputCharactersUTF8(event->text.text);
    } else if (event->type == SDL_MOUSEWHEEL) {
        io.MouseWheel += static_cast<float>(event->wheel.y);
    } else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        int button = event->button.button == SDL_BUTTON_LEFT    ? ImGuiMouseButton_Left
                     : event->button.button == SDL_BUTTON_RIGHT ? ImGuiMouseButton_Right
                                                                : ImGuiMouseButton_Middle;
        io.MouseDown[button] = event->type == SDL_MOUSEBUTTONDOWN;
        // SDL counts clicks by when they were made, and not by when a frame got round to them.
        if (io.MouseDown[button])
            io.MouseDoubleClickTime = event->button.clicks % 2 ? 0 : FLT_MAX;
    }
}

void ui_begin_frame(ui_point window_size, ui_point mouse, unsigned sdl_modifiers, float seconds) {
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = ImVec2(window_size.x, window_size.y);
    io.MousePos = ImVec2(mouse.x, mouse.y);
    set_modifiers(io, sdl_modifiers);
    // A slow frame must not pass for a key held down, which would repeat.
    io.DeltaTime = ImClamp(seconds, 1e-4f, 0.05f);
    ImGui::NewFrame();
    bool menu_is_open =
        ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) && !ImGui::GetTopMostPopupModal();
    if (menu_is_open && !io.WantTextInput && ImGui::IsKeyPressed(ImGuiKey_Escape))
        ImGui::ClosePopupToLevel(0, true);
}

void ui_end_frame(void) {
    ImGui::Render();
}

void ui_draw(void) {
    const ImDrawData *data = ImGui::GetDrawData();
    for (int i = 0; i < data->CmdListsCount; i++) {
        const ImDrawList *list = data->CmdLists[i];
        for (const ImDrawCmd &batch : list->CmdBuffer) {
            ImVec4 clip = batch.ClipRect;
            SDL_Rect area = {static_cast<int>(clip.x), static_cast<int>(clip.y),
                             static_cast<int>(clip.z - clip.x), static_cast<int>(clip.w - clip.y)};
            if (area.w <= 0 || area.h <= 0 || !batch.ElemCount)
                continue;
            screen_triangles triangles = {
                batch.TextureId ? static_cast<screen_texture *>(batch.TextureId) : state().font,
                area,
                reinterpret_cast<const screen_vertex *>(list->VtxBuffer.Data + batch.VtxOffset),
                list->IdxBuffer.Data + batch.IdxOffset,
                static_cast<uint32_t>(list->VtxBuffer.Size) - batch.VtxOffset,
                batch.ElemCount};
            screen_draw(&triangles);
        }
    }
}

bool ui_wants_mouse(void) {
    return ImGui::GetIO().WantCaptureMouse;
}

bool ui_is_holding(void) {
    return ImGui::IsAnyItemActive();
}

void claim_enter() {
    state().enter_claimed_in_frame = ImGui::GetFrameCount();
}

bool ui_enter_was_pressed(void) {
    return ImGui::IsKeyPressed(ImGuiKey_Enter, false) &&
           state().enter_claimed_in_frame != ImGui::GetFrameCount();
}

bool ui_wants_keys(void) {
    return ui_is_holding() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

float ui_ems(float ems) {
    return ImFloor(ems * ImGui::GetIO().Fonts->Fonts[0]->FontSize);
}

void ui_seek(const char *label) {
    ImStrncpy(state().sought, label, sizeof state().sought);
    state().found = state().found_in_popup = false;
}

bool ui_found(ui_point *center) {
    *center = state().found_at;
    return state().found;
}

void ui_mark(const char *label, ui_point center) {
    backend &b = state();
    bool is_in_popup = !GImGui->BeginPopupStack.empty(); // which lies over all else
    if (!b.sought[0] || (b.found_in_popup && !is_in_popup))
        return;
    size_t shown = static_cast<size_t>(ImGui::FindRenderedTextEnd(label) - label);
    const char *name = shown ? label : label + strspn(label, "#");
    size_t length = shown ? shown : strlen(name);
    if (strlen(b.sought) == length && strncmp(name, b.sought, length) == 0) {
        b.found = true;
        b.found_in_popup = is_in_popup;
        b.found_at = center;
    }
}

void ui_mark_last(const char *label) {
    ImRect shown = GImGui->LastItemData.Rect;
    shown.ClipWithFull(ImGui::GetCurrentWindowRead()->ClipRect);
    ImVec2 center = shown.GetCenter();
    if (ImGui::IsItemVisible() && !ImGui::GetCurrentWindowRead()->Hidden)
        ui_mark(label, {center.x, center.y});
}
