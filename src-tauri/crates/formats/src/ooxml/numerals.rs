//! Formats a list's counter in the numbering formats of Word.

/// Past this number, letters and Roman numerals would run to any length, so digits are used.
const MAX_SPELLED: u32 = 3999;
const LATIN: &str = "abcdefghijklmnopqrstuvwxyz";
const CYRILLIC: &str = "абвгдежзиклмнопрстуфхцчшщыэюя";

/// A format that is not known gives digits.
pub(crate) fn numeral(format: &str, number: u32) -> String {
    match format {
        "none" | "bullet" => String::new(),
        "decimalZero" => format!("{number:02}"),
        _ if !(1..=MAX_SPELLED).contains(&number) => number.to_string(),
        "lowerLetter" => letter(LATIN, number),
        "upperLetter" => letter(LATIN, number).to_uppercase(),
        "lowerRoman" => roman(number),
        "upperRoman" => roman(number).to_uppercase(),
        "russianLower" => letter(CYRILLIC, number),
        "russianUpper" => letter(CYRILLIC, number).to_uppercase(),
        "ordinal" => ordinal(number),
        "cardinalText" => word("One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve", number),
        "ordinalText" => word("First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth", number),
        "chineseCounting"
        | "chineseCountingThousand"
        | "japaneseCounting"
        | "taiwaneseCounting"
        | "taiwaneseCountingThousand" => counting(number),
        "ideographDigital" => digits("〇一二三四五六七八九", number),
        "decimalFullWidth" | "decimalFullWidth2" => digits("０１２３４５６７８９", number),
        "thaiNumbers" => digits("๐๑๒๓๔๕๖๗๘๙", number),
        "hindiNumbers" => digits("०१२३४५६७८९", number),
        _ => series(format).chars().nth(number as usize - 1).map_or_else(|| number.to_string(), String::from),
    }
}

fn series(format: &str) -> &'static str {
    match format {
        "decimalEnclosedCircle" | "decimalEnclosedCircleChinese" => "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
        "ideographTraditional" => "甲乙丙丁戊己庚辛壬癸",
        "ideographLegalTraditional" => "壹貳參肆伍陸柒捌玖拾",
        "chineseLegalSimplified" => "壹贰叁肆伍陆柒捌玖拾",
        "aiueo" | "aiueoFullWidth" => "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホ",
        "iroha" | "irohaFullWidth" => "イロハニホヘトチリヌルヲワカヨタレソツネナラム",
        "ganada" => "가나다라마바사아자차카타파하",
        "chosung" => "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
        "hebrew1" => "אבגדהוזחטי",
        "hebrew2" => "אבגדהוזחטיכלמנסעפצקרשת",
        "arabicAlpha" => "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
        "arabicAbjad" => "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
        "thaiLetters" => "กขคงจฉชซฌญฎฏฐฑฒณดตถทธน",
        _ => "",
    }
}

/// After z come aa, bb and so on.
fn letter(alphabet: &str, number: u32) -> String {
    let (index, size) = (number as usize - 1, alphabet.chars().count());
    alphabet.chars().skip(index % size).take(1).collect::<String>().repeat(index / size + 1)
}

fn roman(mut number: u32) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut numeral = String::new();
    for (value, letters) in values.into_iter().zip("m cm d cd c xc l xl x ix v iv i".split(' ')) {
        numeral.push_str(&letters.repeat((number / value) as usize));
        number %= value;
    }
    numeral
}

fn ordinal(number: u32) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

fn word(words: &str, number: u32) -> String {
    words.split(' ').nth(number as usize - 1).map_or_else(|| number.to_string(), str::to_owned)
}

fn digits(digits: &str, number: u32) -> String {
    number.to_string().bytes().filter_map(|digit| digits.chars().nth(usize::from(digit - b'0'))).collect()
}

fn counting(number: u32) -> String {
    let digit = |digit: u32| if digit == 0 { String::new() } else { digits("〇一二三四五六七八九", digit) };
    match number {
        ..10 => digit(number),
        10..20 => format!("十{}", digit(number % 10)),
        20..100 => format!("{}十{}", digit(number / 10), digit(number % 10)),
        _ => number.to_string(),
    }
}
