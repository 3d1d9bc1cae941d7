#include "app/web/message.h"

#include <string.h>

#include "app/web/limits.h"
#include "scene/util/json_parse.h"
#include "scene/util/text.h"

#define PLACE                                                                                      \
    { -1e6, 1e6 }
#define SIDE                                                                                       \
    { 1, MOST_SCREEN_SIDE }

static const struct message_form {
    const char *name;
    bool has_text;
    unsigned number_count;
    double ranges[4][2];
} forms[MESSAGE_KIND_COUNT] = {
    [MESSAGE_SHOWN] = {"shown", false, 1, {{1, INT32_MAX}}},
    [MESSAGE_SIZE] = {"size", false, 3, {SIDE, SIDE, {0.25, 5}}},
    [MESSAGE_MOVE] = {"move", false, 2, {PLACE, PLACE}},
    [MESSAGE_BUTTON] = {"button", false, 4, {PLACE, PLACE, {0, 2}, {0, 255}}},
    [MESSAGE_WHEEL] = {"wheel", false, 1, {{-100, 100}}},
    [MESSAGE_KEY] = {"key", true, 3, {{KEY_UP, KEY_REPEAT}, {0, 7}, {-1, 25}}},
    [MESSAGE_TEXT] = {"text", .has_text = true},
    [MESSAGE_CLIPBOARD] = {"clipboard", .has_text = true},
    [MESSAGE_DROP] = {"drop", true, 2, {PLACE, PLACE}},
    [MESSAGE_BLUR] = {.name = "blur"},
};

static bool read_items(const struct message_form *form, message *parsed, failure *why) {
    size_t first_number = 1 + form->has_text;
    if (json_array_size(parsed->held) != first_number + form->number_count)
        return FAIL(why, STATUS_INPUT, "it must have %zu items", first_number + form->number_count);
    if (form->has_text && !(parsed->text = json_string_value(json_array_get(parsed->held, 1))))
        return FAIL(why, STATUS_INPUT, "item 1 must be a text");
    for (size_t i = 0; i < form->number_count; i++) {
        const json_t *item = json_array_get(parsed->held, first_number + i);
        parsed->numbers[i] = json_number_value(item);
        if (!json_is_number(item))
            return FAIL(why, STATUS_INPUT, "item %zu must be a number", first_number + i);
        if (!check_range(parsed->numbers[i], form->ranges[i][0], form->ranges[i][1], why))
            return FAIL_IN(why, "item %zu", first_number + i);
    }
    return true;
}

bool message_parse(const char *bytes, size_t size, message *parsed, failure *why) {
    *parsed = (message){0};
    json_error_t error;
    if (!json_parse(bytes, size, 0, &parsed->held, &error, why))
        return false;
    const char *name = json_string_value(json_array_get(parsed->held, 0));
    if (!name)
        return FAIL(why, STATUS_INPUT, "a message must be a JSON array that begins with its name");
    for (; parsed->kind < MESSAGE_KIND_COUNT; parsed->kind++)
        if (strcmp(name, forms[parsed->kind].name) == 0)
            return read_items(&forms[parsed->kind], parsed, why) || FAIL_IN(why, "%s", name);
    return FAIL(why, STATUS_INPUT, "no message has that name");
}

void message_free(message *parsed) {
    json_decref(parsed->held);
}
