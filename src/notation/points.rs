//! Lists of points: `a7,d7,g7`.

use super::ply::parse_point;
use super::typing::tidy;
use crate::game::PointSet;

/// Reads the names of distinct points, with commas or spaces between them.
pub(crate) fn parse_points(text: &str) -> Result<PointSet, String> {
    let mut points = PointSet::EMPTY;
    for name in tidy(text, &[]).split([',', ' ']).filter(|name| !name.is_empty()) {
        let point = parse_point(name).map_err(|error| error.to_string())?;
        if points.contains(point) {
            return Err(format!("{point} is named twice"));
        }
        points = points.with(point);
    }
    Ok(points)
}
