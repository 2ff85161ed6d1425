//! Recognises what programs write into a file's properties when its author gave nothing.

/// The names of default accounts, and of programs that sign as the author.
const ACCOUNTS: &str = "admin administrator administrateur administrador user usuario utente utilisateur benutzer \
    gebruiker пользователь ユーザー 用户 사용자 owner unknown anonymous author autor default pc windows microsoft ms office \
    python docx pptx openpyxl apache poi de di van";

pub(super) fn is_author(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    name != "microsoft" && words.all(|word| ACCOUNTS.split(' ').any(|account| account == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_account_is_no_author() {
        assert!(
            ["", "Microsoft Office User", "(anonymous)", "office-2007", "Usuario de Windows"]
                .into_iter()
                .all(is_author)
        );
        assert!(!["Ann User", "Office of Works", "Microsoft"].into_iter().any(is_author));
    }
}
