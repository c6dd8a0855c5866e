//! Lists of points: `a7,d7,g7`.

use super::ParseError;
use super::ply::parse_point;
use super::typing::tidy;
use crate::game::PointSet;

/// Reads the names of distinct points, with commas or spaces between them.
pub(crate) fn parse_points(text: &str) -> Result<PointSet, ParseError> {
    let mut points = PointSet::EMPTY;
    for name in tidy(text, &[]).split([',', ' ']).filter(|name| !name.is_empty()) {
        let point = parse_point(name)?;
        if points.contains(point) {
            return Err(ParseError::RepeatedPoint(point));
        }
        points = points.with(point);
    }
    Ok(points)
}
