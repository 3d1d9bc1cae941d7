// From a file's bytes to Jansson's trees.
#include "scene/file/json.h"

#include <stdio.h>

#include "scene/file/json_scan.h"
#include "scene/limits.h"
#include "scene/util/array.h"
#include "scene/util/encoding.h"
#include "scene/util/json_parse.h"
#include "scene/util/parallel.h"

enum {
    PARSE_FLAGS = JSON_REJECT_DUPLICATES | JSON_DECODE_ANY,
    BATCH_SIZE = 4096,
    TASK_SIZE = 256,
    LARGE_FILE = 8 << 20 // too large to parse whole, only to find that it was cut short
};

static const char *text_start(const json_document *document) {
    const char *bytes = document->contents.bytes;
    return json_skip_space(bytes + utf8_mark_size(bytes));
}

static const char *text_end(const json_document *document) {
    return document->contents.bytes + document->contents.size;
}

// Names the slips that people make most. `place` is the last byte that the parser read.
static const char *syntax_hint(const json_error_t *error, const char *start, const char *place) {
    const char *before = place;
    while (before > start && strchr(" \t\r\n", *--before)) {
    }
    if (json_error_code(error) == json_error_premature_end_of_input)
        return "; is the file cut short?";
    if (json_error_code(error) == json_error_invalid_utf8)
        return "; save the file as UTF-8";
    if (json_error_code(error) == json_error_null_character)
        return "; no text may hold a zero byte";
    if (strstr(error->text, "invalid escape"))
        return "; write paths with / rather than \\";
    if (*place == '/' || *place == '#')
        return "; JSON has no comments";
    if (*place == '\'' || strstr(error->text, "near '\xe2\x80"))
        return "; JSON takes only plain double quotes";
    if ((*place == '}' || *place == ']') && *before == ',')
        return "; JSON allows no comma after the last item";
    if (strstr(error->text, "' expected near") && *place != '}' && *place != ']' && place[1])
        return "; is a comma or colon missing?";
    return "";
}

// A piece that fails may have been cut in the wrong place, so only the whole text tells the cause.
static bool fail_syntax(const json_document *document, failure *why) {
    const char *start = text_start(document);
    if (start == text_end(document))
        return FAIL(why, STATUS_INPUT, "%s: the file is empty", document->path);
    json_error_t error;
    json_t *whole;
    bool parsed =
        json_parse(start, (size_t)(text_end(document) - start), PARSE_FLAGS, &whole, &error, why);
    if (whole) { // so it was only memory that the piece lacked
        json_decref(whole);
        return FAIL_OUT_OF_MEMORY(why);
    }
    if (!parsed)
        return FAIL_IN(why, "%s", document->path);
    const char *place = start + (error.position > 0 ? error.position - 1 : 0);
    return FAIL(why, STATUS_INPUT, "%s: line %zu: %s%s", document->path,
                json_line_of(document->contents.bytes, place), error.text,
                syntax_hint(&error, start, place));
}

static json_t *parse_text(const char *text, size_t size) {
    json_t *value;
    json_error_t error;
    failure unused; // fail_syntax finds the cause again
    json_parse(text, size, PARSE_FLAGS, &value, &error, &unused);
    return value;
}

static json_t *parse_piece(const char *start, const char *end, const char *deferred_key) {
    const char *array = deferred_key ? json_find_member(start, deferred_key) : NULL;
    const char *array_end = array && *array == '[' ? json_skip_value(array) : NULL;
    if (!array_end || array_end > end || array_end[-1] != ']')
        return parse_text(start, (size_t)(end - start));

    size_t head = (size_t)(array + 1 - start), tail = (size_t)(end - array_end + 1);
    char *shortened = malloc(head + tail);
    if (!shortened)
        return NULL;
    memcpy(mempcpy(shortened, start, head), array_end - 1, tail);
    json_t *value = parse_text(shortened, head + tail);
    free(shortened);
    return value;
}

bool json_document_read_deferring(const char *path, const char *key, json_document *document,
                                  failure *why) {
    *document = (json_document){.path = path, .deferred_key = key};
    if (!file_read(path, &document->contents, why))
        return false;
    if (!file_recode_if_utf16(&document->contents, why) ||
        !file_check_not_impostor(document->contents, why) ||
        !json_check_brackets(document->contents.bytes, document->contents.size, why))
        return FAIL_IN(why, "%s", document->path);
    if (document->contents.size > LARGE_FILE && !json_skip_value(text_start(document)))
        return FAIL(why, STATUS_INPUT,
                    "%s: is cut short, lacks a bracket or a quote, or its nesting is past the "
                    "limit of %d levels",
                    path, MAX_JSON_DEPTH);
    document->root = parse_piece(text_start(document), text_end(document), key);
    return document->root || fail_syntax(document, why);
}

bool json_document_read(const char *path, json_document *document, failure *why) {
    return json_document_read_deferring(path, NULL, document, why);
}

void json_document_free(json_document *document) {
    json_decref(document->root);
    file_contents_free(&document->contents);
    document->root = NULL;
}

json_node json_root(const json_document *document) {
    return (json_node){.document = document, .value = document->root, .text = text_start(document)};
}

typedef struct piece {
    const char *start, *end;
    json_t *value;
} piece;

typedef struct batch {
    const json_document *document;
    const char *next; // the first element that is not yet in a batch; NULL after the last
    ARRAY(piece) pieces;
} batch;

static bool cut_batch(batch *b, failure *why) {
    b->pieces.count = 0;
    while (b->next && b->pieces.count < BATCH_SIZE) {
        piece cut = {b->next, json_skip_value(b->next), NULL};
        const char *mark = cut.end ? json_skip_space(cut.end) : "";
        if (*mark != ',' && *mark != ']')
            return fail_syntax(b->document, why);
        if (!ARRAY_PUSH(b->pieces, cut))
            return FAIL_OUT_OF_MEMORY(why);
        b->next = *mark == ',' ? json_skip_space(mark + 1) : NULL;
    }
    return true;
}

static void parse_slice(void *context, slice some) {
    batch *b = context;
    for (uint32_t i = some.first; i < some.end; i++) {
        piece *own = &b->pieces.items[i];
        own->value = parse_piece(own->start, own->end, b->document->deferred_key);
    }
}

static bool visit_deferred(json_node array, const char *first, json_visitor *visit, void *context,
                           failure *why) {
    batch b = {.document = array.document, .next = first};
    json_node element = json_element(&array, 0);
    bool ok = true;
    while (ok && b.next && (ok = cut_batch(&b, why))) {
        parallel_slices(b.pieces.count, TASK_SIZE, parse_slice, &b);
        for (uint32_t i = 0; i < b.pieces.count; i++, element.index++) {
            element.value = b.pieces.items[i].value;
            element.text = b.pieces.items[i].start;
            if (ok)
                ok = element.value ? visit(context, element, why) : fail_syntax(b.document, why);
            json_decref(element.value);
        }
    }
    ARRAY_FREE(b.pieces);
    return ok;
}

bool json_for_each(json_node array, json_visitor *visit, void *context, failure *why) {
    if (!json_check_array(array, why))
        return false;
    for (size_t i = 0; i < json_array_size(array.value); i++)
        if (!visit(context, json_element(&array, i), why))
            return false;
    if (!array.value || json_array_size(array.value) > 0 || !array.key || !array.parent->text)
        return true;
    const char *text = json_find_member(array.parent->text, array.key);
    const char *first = text ? json_find_element(text, 0) : NULL;
    return !first || *first == ']' || visit_deferred(array, first, visit, context, why);
}
