//! From the JSON of scripts to that of answers.

use serde_json::Value;
use tickwright_script::Json;

/// For putting checked JSON inside other JSON. The one key that serde_json keeps for itself
/// makes it a string.
pub(crate) fn tree(json: &Json) -> Value {
    json.as_str().parse().unwrap_or_else(|_| json.as_str().into())
}
