#include "app/editor/arithmetic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST_NESTING = 32
};

// A mistake gives NaN, which every later step keeps.
typedef struct reader {
    const char *next;
    unsigned depth;
} reader;

static bool take(reader *r, char sign) {
    r->next += strspn(r->next, " ");
    bool is_there = *r->next == sign;
    r->next += is_there;
    return is_there;
}

static double read_sum(reader *r);

static double read_factor(reader *r) {
    double sign = 1, value = NAN;
    for (bool is_minus; (is_minus = take(r, '-')) || take(r, '+');)
        sign = is_minus ? -sign : sign;
    if (take(r, '(')) {
        value = ++r->depth <= DEEPEST_NESTING ? read_sum(r) : NAN;
        r->depth--;
        return take(r, ')') ? sign * value : NAN;
    }
    char *end;
    value = strtod(r->next, &end);
    size_t length = (size_t)(end - r->next);
    bool is_decimal = length && strspn(r->next, "0123456789.eE+-") >= length;
    r->next = end;
    return is_decimal ? sign * value : NAN;
}

static double read_product(reader *r) {
    double value = read_factor(r);
    for (bool divides; (divides = take(r, '/')) || take(r, '*');)
        value = divides ? value / read_factor(r) : value * read_factor(r);
    return value;
}

static double read_sum(reader *r) {
    double value = read_product(r);
    for (bool subtracts; (subtracts = take(r, '-')) || take(r, '+');)
        value += subtracts ? -read_product(r) : read_product(r);
    return value;
}

bool arithmetic_evaluate(const char *text, double *value) {
    reader r = {text, 0};
    *value = read_sum(&r);
    return isfinite(*value) && !r.next[strspn(r.next, " ")];
}
