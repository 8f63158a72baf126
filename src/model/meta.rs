//! Who made an avatar, and what they allow.

use serde::{Deserialize, Serialize};

/// A model's credits, as its file gives them. Text that is absent is empty. None of it can be trusted as markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Meta {
    /// The avatar's name.
    pub name: String,
    /// The avatar's own version.
    pub version: String,
    /// Who made it.
    pub authors: Vec<String>,
    /// Who holds the rights.
    pub copyright: String,
    /// How to reach the authors.
    pub contact: String,
    /// The works that it derives from.
    pub references: Vec<String>,
    /// The licences of others' work within it.
    pub third_party_licenses: String,
    /// The licence's address.
    pub license_url: String,
    /// The addresses of further terms.
    pub other_license_urls: Vec<String>,
    /// An index into the model's images.
    pub thumbnail: Option<u32>,
    /// `None` for a model that is not a VRM, which states no terms.
    pub terms: Option<LicenseTerms>,
}

impl Meta {
    /// Whether its terms forbid changing it, as optimising does. A model that states no terms forbids nothing.
    pub fn forbids_modification(&self) -> bool {
        self.terms.is_some_and(|terms| terms.modification == Modification::Prohibited)
    }
}

/// VRM 1.0's permissions, to which those of 0.x are migrated. The default is the most restrictive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LicenseTerms {
    /// Who may wear it.
    pub wearers: Wearers,
    /// Who may profit from it.
    pub commercial_use: CommercialUse,
    /// Whether it may be changed.
    pub modification: Modification,
    /// Whether it may be passed on.
    pub allows_redistribution: bool,
    /// Whether credit may be left out.
    pub allows_no_credit: bool,
    /// Whether it may appear in very violent content.
    pub allows_violence: bool,
    /// Whether it may appear in very sexual content.
    pub allows_sexual_use: bool,
    /// Whether it may appear in political or religious content.
    pub allows_political_use: bool,
    /// Whether it may appear in antisocial or hateful content.
    pub allows_antisocial_use: bool,
}

/// Who may wear an avatar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wearers {
    /// Its author alone.
    #[default]
    OnlyAuthor,
    /// People with a licence of their own.
    Licensed,
    /// Anyone.
    Everyone,
}

/// Who may profit from an avatar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CommercialUse {
    /// Nobody.
    #[default]
    PersonalNonProfit,
    /// Individuals.
    PersonalProfit,
    /// Companies too.
    Corporation,
}

/// Whether an avatar may be changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Modification {
    /// No.
    #[default]
    Prohibited,
    /// Yes, for one's own use.
    Allowed,
    /// Yes, and the result may be passed on.
    AllowedWithRedistribution,
}
