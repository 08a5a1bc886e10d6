// Whether a condition holds for any of the 2×2 fragments that are shaded together. A branch on this keeps them
// together, so that they still have derivatives. It uses derivatives itself, since subgroup votes are optional.
bool any_in_quad(bool condition) {
    float votes = float(condition);
    votes += abs(dFdxFine(votes));
    return votes + abs(dFdyFine(votes)) > 0.0;
}
