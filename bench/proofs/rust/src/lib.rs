//! Plain arithmetic and branching functions.

const FREE_FROM: u64 = 5_000;
const DAYS: [u8; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

pub fn clamp(x: f64, low: f64, high: f64) -> f64 {
    low.max(high.min(x))
}

pub fn distance(a: i64, b: i64) -> u64 {
    a.abs_diff(b)
}

pub fn sign(x: i32) -> i32 {
    match x {
        1.. => 1,
        0 => 0,
        _ => -1,
    }
}

pub fn median(a: i64, b: i64, c: i64) -> i64 {
    a.min(b).max(a.max(b).min(c))
}

pub fn midpoint(low: i64, high: i64) -> i64 {
    low + (high - low) / 2
}

pub fn discounted(cents: u64, percent: u32) -> Result<u64, String> {
    if percent > 100 {
        return Err(format!("{percent} is not a percentage"));
    }
    Ok(cents * u64::from(100 - percent) / 100)
}

pub fn taxed(cents: u64) -> u64 {
    (cents as f64 * 1.2).round() as u64
}

pub fn shipping(cents: u64, express: bool) -> u64 {
    let base = if cents >= FREE_FROM { 0 } else { 499 };
    if express { base + 1000 } else { base }
}

pub fn total(cents: u64, percent: u32, express: bool) -> Result<u64, String> {
    let price = discounted(cents, percent)?;
    Ok(price + shipping(price, express))
}

pub fn levy(income: u64) -> u64 {
    match income {
        0..=12_000 => 0,
        12_001..=50_000 => (income - 12_000) * 20 / 100,
        _ => 7_600 + (income - 50_000) * 40 / 100,
    }
}

pub fn pages(items: usize, size: usize) -> usize {
    items.div_ceil(size)
}

pub fn aligned(n: usize) -> usize {
    (n + 7) / 8 * 8
}

pub fn wrap(index: i32, length: i32) -> i32 {
    index.rem_euclid(length)
}

pub fn leap(year: u32) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

pub fn days(year: u32, month: u8) -> u8 {
    if month == 2 && leap(year) { 29 } else { DAYS[month as usize - 1] }
}

pub fn clock(seconds: u32) -> (u32, u32, u32) {
    let minutes = seconds / 60;
    (minutes / 60, minutes % 60, seconds % 60)
}

pub fn grade(score: f64) -> &'static str {
    if score >= 90.0 {
        "A"
    } else if score >= 75.0 {
        "B"
    } else if score >= 50.0 {
        "C"
    } else {
        "F"
    }
}

pub fn fahrenheit(celsius: f64) -> f64 {
    celsius * 9.0 / 5.0 + 32.0
}

pub fn celsius(degrees: f64) -> f64 {
    (degrees - 32.0) * 5.0 / 9.0
}

pub fn mean(a: f64, b: f64) -> f64 {
    (a + b) / 2.0
}

pub fn share(part: u32, whole: u32) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * f64::from(part) / f64::from(whole) }
}

pub fn area(width: f64, height: f64) -> f64 {
    width * height
}

pub fn overlap(start: i32, end: i32, first: i32, last: i32) -> i32 {
    (end.min(last) - start.max(first)).max(0)
}

pub fn backoff(attempt: u32, base: u64) -> u64 {
    let mut delay = base;
    for _ in 0..attempt {
        delay = delay.saturating_mul(2).min(60_000);
    }
    delay
}

pub fn digits(mut n: u64) -> u32 {
    let mut count = 1;
    while n >= 10 {
        n /= 10;
        count += 1;
    }
    count
}

pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        let rest = a % b;
        a = b;
        b = rest;
    }
    a
}

pub fn hypotenuse(a: f64, b: f64) -> f64 {
    (a * a + b * b).sqrt()
}
