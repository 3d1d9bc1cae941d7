#include "app/editor/rounding.h"

double round_down(double value) {
    double decade = pow(10, floor(log10(value)));
    return decade * (value >= 5 * decade ? 5 : value >= 2 * decade ? 2 : 1);
}

double round_to(double value, double step) {
    double steps = round(value / step);
    double per_unit = round(1 / step);
    return (fabs(per_unit * step - 1) < 1e-12 ? steps / per_unit : steps * step) + 0.0;
}

dvec3 round_each(dvec3 v, double step) {
    return d3(round_to(v.x, step), round_to(v.y, step), round_to(v.z, step));
}
