// The parser keeps each token in one buffer, and overruns it if growing fails at a token's last
// letter. So it is first fed a dummy string as long as any token, which makes the buffer grow where
// a failure shows in errno before the string ends.
#include "scene/util/json_text.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BUFFER = 16,   // Jansson's; it doubles, so a token of odd length never ends as it grows
    LONGEST_DUMMY = 4097 // a longer string is watched as the dummy is, save for its last letter
};

typedef struct lexer_state {
    bool quoted, escaped;
} lexer_state;

// Whether the letter opens or closes a string.
static bool pass_letter(lexer_state *state, char letter) {
    bool is_quote = letter == '"' && !state->escaped;
    state->escaped = letter == '\\' && !state->escaped;
    state->quoted ^= is_quote;
    return is_quote;
}

// With its quotes; 0 if none is needed.
static size_t dummy_length(const char *text, size_t size) {
    lexer_state state = {0};
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < size && longest < LONGEST_DUMMY; i++) {
        pass_letter(&state, text[i]);
        run = !state.quoted && (text[i] == ',' || text[i] == ':' || text[i] == ' ') ? 0 : run + 1;
        longest = run > longest ? run : longest;
    }
    return longest + 1 < FIRST_BUFFER ? 0 : (longest + 2) | 1;
}

typedef struct source {
    struct {
        const char *at, *end;
    } parts[3], *part; // the text up to its first bracket, the dummy, and the rest
    lexer_state state;
    bool watching; // the last piece lay inside a string
} source;

// A string's letters come apart from its quotes, so that meanwhile only the buffer allocates.
static size_t feed(void *buffer, size_t room, void *context) {
    source *in = context;
    if (in->watching && errno == ENOMEM)
        return (size_t)-1;
    errno = 0;
    while (in->part->at == in->part->end && in->part < &in->parts[2])
        in->part++;
    const char *start = in->part->at;
    size_t count = 0, left = (size_t)(in->part->end - start);
    lexer_state state = in->state;
    while (count < room && count < left && !(count && state.quoted && start[count] == '"'))
        if (pass_letter(&state, start[count++]) && state.quoted)
            break;
    in->watching = count && in->state.quoted && (*start != '"' || in->state.escaped);
    in->state = state;
    in->part->at += count;
    memcpy(buffer, start, count);
    return count;
}

static const char *skip_space(const char *at, const char *end) {
    while (at < end && *at && strchr(" \t\r\n", *at))
        at++;
    return at;
}

// Makes the dummy the first member or element. Gives the bytes that it takes.
static size_t spell_dummy(const char *bracket, const char *end, char *dummy) {
    if (bracket == end || (*bracket != '{' && *bracket != '['))
        return 0;
    const char *first = skip_space(bracket + 1, end);
    size_t length = dummy_length(first, (size_t)(end - first));
    if (!length || *first == '}' || *first == ']')
        return 0;
    memset(dummy, 'x', length);
    dummy[0] = dummy[length - 1] = '"';
    return (size_t)(stpcpy(dummy + length, *bracket == '{' ? ":null," : ",") - dummy);
}

json_t *json_from_text(const char *text, size_t size, size_t flags, json_error_t *error) {
    char dummy[LONGEST_DUMMY + 16];
    const char *end = text + size, *bracket = skip_space(text, end);
    size_t added = spell_dummy(bracket, end, dummy);
    const char *rest = added ? bracket + 1 : text;
    source in = {.parts = {{text, rest}, {dummy, dummy + added}, {rest, end}}, .part = in.parts};
    json_t *root = json_load_callback(feed, &in, flags, error);
    if (root && added && *bracket == '[')
        json_array_remove(root, 0);
    else if (root && added)
        json_object_del(root, json_object_iter_key(json_object_iter(root)));
    if (root || !error)
        return root;
    if (errno == ENOMEM)
        error->text[0] = '\0';
    int dummy_line = 1;
    for (const char *c = text; c < bracket; c++)
        dummy_line += *c == '\n';
    error->position -= (int)added;
    error->column -= error->line == dummy_line ? (int)added : 0;
    return NULL;
}

char *json_to_text(const json_t *value, size_t flags) {
    size_t size = value ? json_dumpb(value, NULL, 0, flags) : 0;
    char *text = size ? calloc(size + 1, 1) : NULL;
    if (text && json_dumpb(value, text, size, flags) == size)
        return text;
    free(text);
    return NULL;
}
