//! Structure-aware mutations, which get past a parser's first checks. An input is text, optionally followed by a NUL
//! and binary data.

use fastrand::Rng;
use serde_json::{Value, json};

const NUMBERS: [f64; 20] = [
    0.0,
    1.0,
    -1.0,
    2.0,
    3.0,
    4.0,
    19.0,
    0.5,
    255.0,
    65536.0,
    4294967295.0,
    1e-7,
    1e-20,
    1e-42,
    1e3,
    9e5,
    -9e5,
    1e12,
    1e19,
    3e38,
];

pub fn split(input: &[u8]) -> (&[u8], &[u8]) {
    input.iter().position(|&byte| byte == 0).map_or((input, &[]), |end| (&input[..end], &input[end + 1..]))
}

pub fn mutate(input: &[u8], random: &mut Rng) -> Vec<u8> {
    let ((text, binary), mut changed) = (split(input), input.to_vec());
    if binary.len() >= 4 && random.u8(..4) == 0 {
        let at = text.len() + 1 + 4 * random.usize(..binary.len() / 4);
        let value = if random.u8(..8) == 0 { f32::NAN } else { number(random) as f32 };
        changed[at..at + 4].copy_from_slice(&value.to_le_bytes());
    } else if let Ok(mut json) = serde_json::from_slice::<Value>(text) {
        let mut paths = Vec::new();
        list(&json, String::new(), &mut paths);
        let other = json.pointer(&paths[random.usize(..paths.len())]).cloned().unwrap_or_default();
        change(json.pointer_mut(&paths[random.usize(..paths.len())]).unwrap_or(&mut Value::Null), other, random);
        changed.splice(..text.len(), json.to_string().into_bytes());
    } else if !text.is_empty() {
        let in_number = |byte: &u8| b"0123456789.-".contains(byte);
        let start = (random.usize(..text.len())..text.len()).find(|&at| in_number(&text[at])).unwrap_or(0);
        let length = text[start..].iter().take_while(|byte| in_number(byte)).count();
        changed.splice(start..start + length, number(random).to_string().into_bytes());
    }
    changed
}

fn number(random: &mut Rng) -> f64 {
    if random.u8(..4) == 0 { f64::from(random.u8(..32)) } else { NUMBERS[random.usize(..NUMBERS.len())] }
}

fn list(value: &Value, path: String, paths: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| list(item, format!("{path}/{index}"), paths))
        }
        Value::Object(members) => members.iter().for_each(|(key, item)| list(item, format!("{path}/{key}"), paths)),
        _ => {}
    }
    paths.push(path);
}

fn change(value: &mut Value, other: Value, random: &mut Rng) {
    let (is_mild, grows, new_number) = (random.u8(..8) > 0, random.bool(), number(random));
    let new_number =
        if new_number.fract() == 0.0 && new_number.abs() < 1e18 { json!(new_number as i64) } else { json!(new_number) };
    match value {
        Value::Number(_) if is_mild => *value = new_number,
        Value::Bool(flag) if is_mild => *flag = !*flag,
        Value::Array(items) if is_mild && items.first().is_some_and(Value::is_number) && grows => {
            items.fill(new_number)
        }
        Value::Array(items) if is_mild && !items.is_empty() => match random.usize(..items.len()) {
            index if grows => items.push(items[index].clone()),
            index => drop(items.remove(index)),
        },
        Value::Object(members) if is_mild && !members.is_empty() => match other {
            Value::Object(others) if grows => members.extend(others),
            _ => drop(members.remove(&members.keys().nth(random.usize(..members.len())).cloned().unwrap())),
        },
        _ => *value = other,
    }
}
