// What the two files of the SDL2 screen share.
#pragma once

#include <SDL.h>

#include "app/viewer/screen.h"

#define SDL_FAILED(why, what) FAIL(why, STATUS_DEVICE, "%s: %s", what, SDL_GetError())

typedef struct desktop_screen {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *picture;
    screen_shape shape;
    char *clipboard;
} desktop_screen;

extern desktop_screen desktop;
