//! An avatar's credits and licence terms.

use serde::{Deserialize, Serialize};

/// A model's credits, as its file gives them. Text that is absent is empty. All of it is untrusted, so escape it
/// before showing it as markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Meta {
    /// The avatar's name.
    pub name: String,
    /// The version of the avatar, as its author numbers it.
    pub version: String,
    /// Who made the avatar.
    pub authors: Vec<String>,
    /// Who holds the rights.
    pub copyright: String,
    /// How to reach the authors.
    pub contact: String,
    /// The works that the avatar derives from.
    pub references: Vec<String>,
    /// The licences of others' work that the avatar includes.
    pub third_party_licenses: String,
    /// The licence's URL.
    pub license_url: String,
    /// The URLs of further terms.
    pub other_license_urls: Vec<String>,
    /// The thumbnail's index in the model's images.
    pub thumbnail: Option<u32>,
    /// What the licence permits. `None` for a model that is not a VRM, which states no terms.
    pub terms: Option<LicenseTerms>,
}

impl Meta {
    /// Whether the terms forbid modifying the model, which includes optimising it. A model that states no terms forbids
    /// nothing.
    pub fn forbids_modification(&self) -> bool {
        self.terms.is_some_and(|terms| terms.modification == Modification::Prohibited)
    }
}

/// VRM 1.0's permissions, to which those of 0.x are migrated. The default is the most restrictive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LicenseTerms {
    /// Who may use the model as their avatar.
    pub wearers: Wearers,
    /// Who may profit from the avatar.
    pub commercial_use: CommercialUse,
    /// Whether the avatar may be changed.
    pub modification: Modification,
    /// Whether the avatar may be redistributed.
    pub allows_redistribution: bool,
    /// Whether credit may be left out.
    pub allows_no_credit: bool,
    /// Whether the avatar may appear in very violent content.
    pub allows_violence: bool,
    /// Whether the avatar may appear in very sexual content.
    pub allows_sexual_use: bool,
    /// Whether the avatar may appear in political or religious content.
    pub allows_political_use: bool,
    /// Whether the avatar may appear in antisocial or hateful content.
    pub allows_antisocial_use: bool,
}

/// Who may use a model as their avatar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wearers {
    /// Only the author.
    #[default]
    OnlyAuthor,
    /// Only people who have been licensed separately.
    Licensed,
    /// Anyone.
    Everyone,
}

/// Who may profit from an avatar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CommercialUse {
    /// Nobody: only personal, non-profit use is allowed.
    #[default]
    PersonalNonProfit,
    /// Individuals, but not companies.
    PersonalProfit,
    /// Individuals and companies.
    Corporation,
}

/// Whether an avatar may be changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Modification {
    /// The avatar may not be changed.
    #[default]
    Prohibited,
    /// The avatar may be changed, but the result may not be redistributed.
    Allowed,
    /// The avatar may be changed, and the result may be redistributed.
    AllowedWithRedistribution,
}
