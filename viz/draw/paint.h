// Turns a scene into pixels, the same for a window as for a file.
#pragma once

#include "viz/draw/scene.h"

#include <SDL_surface.h>

// The only one that `paint_scene` takes.
#define PAINT_FORMAT SDL_PIXELFORMAT_RGB888

// The caller frees it with SDL_FreeSurface.
SDL_Surface *paint_surface(int width_pixels, int height_pixels);
void paint_scene(const scene *drawn, SDL_Surface *surface);
