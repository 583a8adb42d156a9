#include "viz/draw/fonts.h"

#include "sim/base/error.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <glib.h>
#include <math.h>

static const char *const patterns[FONT_COUNT] = {
    [FONT_BODY] = "sans-serif",       [FONT_BOLD] = "sans-serif:bold", [FONT_SMALL] = "sans-serif",
    [FONT_TITLE] = "sans-serif:bold", [FONT_CODE] = "monospace",
};

enum { ASCII_COUNT = 128 };

typedef struct {
    FcFontSet *candidates; // best first
    TTF_Font **opened;
    GHashTable *glyphs;
    const glyph *ascii[ASCII_COUNT];
} typeface;

struct font_set {
    float scale;
    FcConfig *config;
    typeface faces[FONT_COUNT];
};

static TTF_Font *open_candidate(font_set *fonts, font_style style, int position)
{
    typeface *face = &fonts->faces[style];
    FcChar8 *path = NULL;
    int index = 0;
    if (!face->opened[position] &&
        FcPatternGetString(face->candidates->fonts[position], FC_FILE, 0, &path) == FcResultMatch) {
        FcPatternGetInteger(face->candidates->fonts[position], FC_INDEX, 0, &index);
        face->opened[position] =
            TTF_OpenFontIndex((const char *)path, (int)lroundf(fonts_size(style) * fonts->scale), index);
    }
    return face->opened[position];
}

static TTF_Font *font_with(font_set *fonts, font_style style, uint32_t character)
{
    const FcFontSet *candidates = fonts->faces[style].candidates;
    for (int i = 0; candidates && i < candidates->nfont; i++) {
        FcCharSet *characters = NULL;
        if (FcPatternGetCharSet(candidates->fonts[i], FC_CHARSET, 0, &characters) == FcResultMatch &&
            FcCharSetHasChar(characters, character) && open_candidate(fonts, style, i)) {
            return open_candidate(fonts, style, i);
        }
    }
    return NULL;
}

font_set *fonts_open(float scale, char **error)
{
    TTF_Init();
    font_set *fonts = g_new0(font_set, 1);
    fonts->scale = scale;
    fonts->config = FcInitLoadConfigAndFonts();
    for (font_style style = 0; style < FONT_COUNT; style++) {
        typeface *face = &fonts->faces[style];
        FcPattern *pattern = FcNameParse((const FcChar8 *)patterns[style]);
        FcConfigSubstitute(fonts->config, pattern, FcMatchPattern);
        FcDefaultSubstitute(pattern);
        FcResult result = FcResultMatch;
        face->candidates = FcFontSort(fonts->config, pattern, FcTrue, NULL, &result);
        FcPatternDestroy(pattern);
        face->opened = g_new0(TTF_Font *, face->candidates ? face->candidates->nfont : 0);
        face->glyphs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        if (!font_with(fonts, style, 'a')) {
            fail(error, "no font is installed; on Debian or Ubuntu, install fonts-dejavu-core");
            fonts_close(fonts);
            return NULL;
        }
    }
    return fonts;
}

void fonts_close(font_set *fonts)
{
    if (!fonts) {
        return;
    }
    for (typeface *face = fonts->faces; face < fonts->faces + FONT_COUNT; face++) {
        for (int i = 0; face->candidates && i < face->candidates->nfont; i++) {
            g_clear_pointer(&face->opened[i], TTF_CloseFont);
        }
        g_free(face->opened);
        g_clear_pointer(&face->candidates, FcFontSetDestroy);
        g_clear_pointer(&face->glyphs, g_hash_table_unref);
    }
    g_clear_pointer(&fonts->config, FcConfigDestroy);
    g_free(fonts);
    TTF_Quit();
}

static glyph *render_glyph(font_set *fonts, font_style style, uint32_t character)
{
    character = g_unichar_iscntrl(character) ? ' ' : character;
    TTF_Font *font = font_with(fonts, style, character);
    font = font ? font : font_with(fonts, style, 'a');
    int least_x = 0;
    int advance = 0;
    TTF_GlyphMetrics32(font, character, &least_x, NULL, NULL, NULL, &advance);
    SDL_Surface *image = TTF_RenderGlyph32_Blended(font, character, (SDL_Color){255, 255, 255, 255});
    int width = image && character != ' ' ? image->w : 0;
    int height = image ? image->h : 0;
    glyph *made = g_malloc(sizeof *made + (size_t)width * height);
    *made = (glyph){MIN(least_x, 0), -TTF_FontAscent(font), width, height, advance};
    for (int y = 0; y < height; y++) {
        const uint32_t *row = (const uint32_t *)((const char *)image->pixels + y * image->pitch);
        for (int x = 0; x < width; x++) {
            made->coverage[y * width + x] = row[x] >> 24;
        }
    }
    SDL_FreeSurface(image);
    return made;
}

const glyph *fonts_glyph(font_set *fonts, font_style style, uint32_t character)
{
    typeface *face = &fonts->faces[style];
    if (character < ASCII_COUNT && face->ascii[character]) {
        return face->ascii[character];
    }
    glyph *found = g_hash_table_lookup(face->glyphs, GUINT_TO_POINTER(character));
    if (!found) {
        found = render_glyph(fonts, style, character);
        g_hash_table_insert(face->glyphs, GUINT_TO_POINTER(character), found);
    }
    if (character < ASCII_COUNT) {
        face->ascii[character] = found;
    }
    return found;
}

float fonts_scale(const font_set *fonts)
{
    return fonts->scale;
}
