// The inputs at `step` pixels from where the driver interpolated them, with no need for sample shading's functions.
// An input is not linear on the screen, but input/w and 1/w are: extrapolate those, then divide.
Point extrapolate(vec2 step) {
#define LINEAR(value) (value + dFdx(value) * step.x + dFdy(value) * step.y)
    // Past the horizon 1/w would change sign.
    float q = gl_FragCoord.w, w = 1.0 / max(LINEAR(q), 1e-3 * q);
#define MOVED(varying) (LINEAR(varying * q) * w)
    return Point(MOVED(v_position), MOVED(v_normal), MOVED(v_tangent), MOVED(v_uv), MOVED(v_color));
}

// A fragment that is shaded at another point of its pixel.
Fragment moved_to(Fragment f, vec2 within) {
    Point point = extrapolate(within - f.within);
    return Fragment(f.pixel, within, point, dFdx(point.uv), dFdy(point.uv), f.front, false);
}
