// Each "#MRGB" comment holds eight hexadecimal digits for each of the next vertices: a mask, which
// is only for sculpting, then red, green and blue.
#include "scene/formats/obj/obj.h"
#include "scene/formats/vertices.h"

enum {
    DIGITS = 8
};

typedef struct paint {
    const char *first_line;
    ARRAY(vec4) colors;
    bool is_damaged;
} paint;

static bool read_line(paint *p, span line) {
    if (has_more(&line) || !obj_is_polypaint(line.at))
        return true;
    p->first_line = p->first_line ? p->first_line : line.at;
    line.at += strlen("#MRGB");
    span word = take_word(&line);
    p->is_damaged |= span_length(word) % DIGITS != 0 ||
                     strspn(word.at, "0123456789abcdefABCDEF") != span_length(word);
    for (; !p->is_damaged && word.at < word.end; word.at += DIGITS) {
        char digits[DIGITS + 1] = "";
        unsigned long bits = strtoul(memcpy(digits, word.at, DIGITS), NULL, 16);
        vec4 color =
            v4((float)(bits >> 16 & 255), (float)(bits >> 8 & 255), (float)(bits & 255), 1.0f);
        if (!ARRAY_PUSH(p->colors, color))
            return false;
    }
    return true;
}

bool obj_read_polypaint(obj_file *obj) {
    paint p = {0};
    bool ok = true;
    for (const obj_chunk *chunk = obj->chunks; chunk < obj->chunks + obj->chunk_count; chunk++)
        for (span text = chunk->text; ok && chunk->has_polypaint && text.at < text.end;)
            ok = read_line(&p, take_line(&text));
    if (ok && p.first_line && !obj->colors && !p.is_damaged &&
        p.colors.count == obj->count[OBJ_POSITION]) {
        colors_to_linear(p.colors.items, p.colors.count, 255.0f);
        obj->colors = p.colors.items;
        return true;
    }
    if (!obj->colors) // or the vertices' own say the same
        obj->flaws[FLAW_POLYPAINT] = p.first_line;
    ARRAY_FREE(p.colors);
    return ok;
}
