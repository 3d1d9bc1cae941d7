#include "scene/formats/ply/ply.h"

static bool fail_cut_short(failure *why) {
    return FAIL(why, STATUS_INPUT, "the file is cut short");
}

// `source` is the record's line, or the rest of the file.
static inline bool take_value(const ply_header *header, span *source, ply_type type, double *value,
                              failure *why) {
    if (header->is_text)
        return take_number(source, value) ||
               (source->at == header->file.end ? fail_cut_short(why) : fail_number(*source, why));
    if (span_length(*source) < ply_type_size(type))
        return fail_cut_short(why);
    *value = ply_binary_value(source->at, type, header->is_swapped);
    source->at += ply_type_size(type);
    return true;
}

static bool take_list(ply_cursor *cursor, span *source, ply_property property, failure *why) {
    double count;
    if (!take_value(cursor->header, source, property.count_type, &count, why))
        return false;
    size_t least_size = cursor->header->is_text ? 2 : ply_type_size(property.type);
    if (!(count >= 0 && count * (double)least_size <= (double)span_length(*source)))
        return FAIL(why, STATUS_INPUT, "a list of %.0f values does not fit; is the file cut short?",
                    count);
    size_t length = (size_t)count;
    ply_list *list = property.role == ROLE_INDICES      ? &cursor->indices
                     : property.role == ROLE_CORNER_UVS ? &cursor->corner_uvs
                                                        : NULL;
    if (list && !ARRAY_RESERVE(*list, length))
        return FAIL_OUT_OF_MEMORY(why);
    if (list)
        list->count = (uint32_t)length;
    for (size_t i = 0; i < length; i++) {
        double *value = list ? &list->items[i] : &cursor->values[ROLE_NONE];
        if (!take_value(cursor->header, source, property.type, value, why))
            return false;
    }
    return true;
}

bool ply_read_record(ply_cursor *cursor, const ply_element *element, failure *why) {
    const ply_header *header = cursor->header;
    span source = cursor->rest;
    bool by_line = header->is_text && !cursor->ignores_lines;
    if (by_line) {
        do {
            if (cursor->rest.at == cursor->rest.end)
                return fail_cut_short(why);
            source = take_line(&cursor->rest);
        } while (!has_more(&source));
    }
    for (uint32_t i = 0; i < element->properties.count; i++) {
        ply_property property = element->properties.items[i];
        if (property.count_type == PLY_NO_TYPE) {
            double *value =
                cursor->by_property ? &cursor->by_property[i] : &cursor->values[property.role];
            if (!take_value(header, &source, property.type, value, why))
                return false;
            continue;
        }
        // Some exporters declare a last list and never write it.
        bool may_be_absent = property.role == ROLE_NONE && i + 1 == element->properties.count;
        if (!(header->is_text && may_be_absent && !has_more(&source)) &&
            !take_list(cursor, &source, property, why))
            return false;
    }
    cursor->records_read++;
    if (!by_line)
        cursor->rest = source;
    else if (has_more(&source) && !cursor->spare_values)
        cursor->spare_values = source.at;
    return true;
}

void ply_cursor_free(ply_cursor *cursor) {
    ARRAY_FREE(cursor->indices);
    ARRAY_FREE(cursor->corner_uvs);
}

bool ply_fail_at(const ply_cursor *cursor, const ply_element *element, size_t record,
                 failure *why) {
    failure_prefix(why, "%s %zu of %u", excerpt(element->name).text, record + 1, element->count);
    if (cursor->header->is_text && !cursor->ignores_lines)
        failure_prefix(why, "line %zu",
                       text_line_number(cursor->header->file, cursor->rest.at - 1));
    return false;
}
