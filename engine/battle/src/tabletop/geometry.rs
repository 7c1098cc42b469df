//! Distances, paths and areas, in whole feet.

use super::profile::{Profile, Shape};
use crate::reach::Point;

/// No coordinate is larger, so a distance squared fits in 44 bits.
pub(super) const FEET_MAX: i32 = 1_000_000;
/// Further than any two points are apart.
pub(super) const EVERYWHERE: i64 = 4 * FEET_MAX as i64;

#[inline(always)]
fn offset(from: Point, to: Point) -> [i64; 3] {
    let side = |axis: usize| i64::from(to[axis]) - i64::from(from[axis]);
    [side(0), side(1), side(2)]
}

/// Nothing can wrap within [`FEET_MAX`], and the checks would cost as much as the sum.
#[inline(always)]
pub(super) fn dot(a: [i64; 3], b: [i64; 3]) -> i64 {
    let term = |axis: usize| a[axis].wrapping_mul(b[axis]);
    term(0).wrapping_add(term(1)).wrapping_add(term(2))
}

#[inline(always)]
pub(super) fn distance_squared(from: Point, to: Point) -> i64 {
    let offset = offset(from, to);
    dot(offset, offset)
}

#[inline(always)]
pub(super) fn is_within(from: Point, to: Point, feet: i64) -> bool {
    distance_squared(from, to) <= feet * feet
}

/// Rounded down. A square root is exact to the last bit on every platform, and these are small.
#[inline]
fn root(square: i64) -> i64 {
    (square as f64).sqrt() as i64
}

#[inline]
fn root_rounded_up(square: i64) -> i64 {
    let root = root(square);
    root + i64::from(root * root < square)
}

/// Rounded up.
#[inline]
pub(super) fn distance(from: Point, to: Point) -> i64 {
    root_rounded_up(distance_squared(from, to))
}

/// Where a straight path of at most `feet` ends, if it stops `short` of its goal.
#[inline]
fn along(from: Point, goal: Point, short: i64, feet: i64) -> Point {
    let (path, length) = (offset(from, goal), distance(from, goal));
    if length <= short || feet <= 0 {
        return from;
    }
    // An arrival is measured from the goal, so that rounding never leaves it out of reach.
    let (base, part) = if length - short <= feet { (goal, -short) } else { (from, feet) };
    let side = |axis: usize| base[axis] + (path[axis] * part / length) as i32;
    [side(0), side(1), if path[2] == 0 { from[2] } else { side(2) }]
}

/// Like [`along`], at the height of `from`.
#[inline]
fn on_the_level(from: Point, goal: Point, short: i64, feet: i64) -> Point {
    let rise = i64::from(goal[2]) - i64::from(from[2]);
    let short = if rise == 0 { short } else { root((short * short - rise * rise).max(0)) };
    along(from, [goal[0], goal[1], from[2]], short, feet)
}

/// Where a creature gets to with `feet` of movement, to be `short` of its goal.
#[inline]
pub(super) fn approach(
    profile: &Profile,
    from: Point,
    goal: Point,
    short: i64,
    feet: i64,
) -> Point {
    let is_level = from[2] == goal[2];
    match profile.fly_speed {
        0 => on_the_level(from, goal, short, feet),
        _ if is_level => along(from, goal, short, feet),
        fly_speed => along(from, goal, short, feet * fly_speed / profile.speed),
    }
}

/// Like [`approach`], but a flier that is given a height first makes for that. It climbs at half speed.
#[inline]
pub(super) fn stand_off(
    profile: &Profile,
    from: Point,
    goal: Point,
    short: i64,
    feet: i64,
    height: Option<i64>,
) -> Point {
    let Some(height) = height else {
        return approach(profile, from, goal, short, feet);
    };
    let feet = feet * profile.fly_speed / profile.speed;
    let climb = (height - i64::from(from[2])).clamp(-feet, feet / 2);
    let left = feet - (2 * climb).max(-climb);
    on_the_level([from[0], from[1], from[2] + climb as i32], goal, short, left)
}

/// Whether a cone or a line from `origin` through `aim` covers a point that is within its length.
pub(super) fn covers(shape: Shape, origin: Point, aim: Point, point: Point) -> bool {
    let axis = if aim == origin { [1, 0, 0] } else { offset(origin, aim) };
    let ray = offset(origin, point);
    let [ahead, axis, ray] = [dot(axis, ray), dot(axis, axis), dot(ray, ray)].map(i128::from);
    match shape {
        // A quarter circle: within 45° of the axis.
        Shape::Cone => ahead >= 0 && 2 * ahead * ahead >= axis * ray,
        // 5 ft wide: within 2½ ft of the axis.
        Shape::Line => ahead >= 0 && 4 * (axis * ray - ahead * ahead) <= 25 * axis,
        Shape::Single | Shape::Burst(_) | Shape::Aura => true,
    }
}
