#include "app/batch/list.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "scene/limits.h"
#include "scene/util/array.h"
#include "scene/util/encoding.h"

static bool read_stream(FILE *stream, file_contents *contents, failure *why) {
    ARRAY(char) bytes = {0};
    do {
        if (!ARRAY_RESERVE(bytes, (size_t)bytes.count + BUFSIZ + 1))
            return FAIL_OUT_OF_MEMORY(why);
        bytes.count += (uint32_t)fread(bytes.items + bytes.count, 1, BUFSIZ, stream);
        bytes.items[bytes.count] = '\0';
        *contents = (file_contents){bytes.items, bytes.count};
        if (ferror(stream))
            return FAIL(why, STATUS_INPUT, "%s", strerror(errno));
        if (bytes.count > MAX_LIST_BYTES)
            return FAIL(why, STATUS_INPUT, "it is past the limit of %d GiB", MAX_LIST_BYTES >> 30);
    } while (!feof(stream));
    return true;
}

// Free `text` in any case.
static bool read_text(const char *path, file_contents *text, failure *why) {
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    bool ok =
        stream ? read_stream(stream, text, why) : FAIL(why, STATUS_INPUT, "%s", strerror(errno));
    if (stream && stream != stdin)
        fclose(stream);
    if (!ok)
        return FAIL_IN(why, "cannot read");
    return file_recode_if_utf16(text, why) &&
           (strlen(text->bytes) == text->size ||
            FAIL(why, STATUS_INPUT, "not a list of files, one a line"));
}

// Drops the spaces around a word, and the quotes that spreadsheets and Windows put around it.
static char *bare(char *word) {
    word += strspn(word, " \t");
    char *end = word + strlen(word);
    while (end > word && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    bool quoted = end - word >= 2 && word[0] == '"' && end[-1] == '"';
    end[-quoted] = '\0';
    return word + quoted;
}

// Ends the first word at a tab, and gives what follows.
static char *split_at_tab(char *text) {
    char *rest = strchrnul(text + strspn(text, " \t"), '\t');
    if (*rest)
        *rest++ = '\0';
    return rest;
}

static bool read_line(char *line, list_visitor *visit, void *context, failure *why) {
    line += utf8_mark_size(line); // lists that were joined may have one each
    const char *first = line + strspn(line, " \t");
    if (*first == '\0' || *first == '#')
        return true;
    line += strspn(line, "\t");
    char *name = split_at_tab(line), *category = split_at_tab(name);
    // A file's name may really end in a space.
    bool is_padded = strchr(" \"", line[0]) || line[strlen(line) - 1] == ' ';
    char *input = is_padded && access(line, F_OK) != 0 ? bare(line) : line;
    return !*input || visit(context, &(list_line){input, bare(name), bare(category)}, why);
}

bool list_read(const char *path, list_visitor *visit, void *context, failure *why) {
    file_contents text = {0};
    bool ok = read_text(path, &text, why);
    for (char *rest = (char *)text.bytes; ok && rest;)
        ok = read_line(strsep(&rest, "\r\n"), visit, context, why);
    file_contents_free(&text);
    return ok || FAIL_IN(why, "%s", path);
}
