//! The manifest's credits and licence terms.

use super::stored::{Stored, choice, object};
use crate::model;

object! {
    Meta stores model::Meta {
        "name" => name: String,
        "version" => version: String,
        "authors" => authors: Vec<String>,
        "copyright" => copyright: String,
        "contact" => contact: String,
        "references" => references: Vec<String>,
        "third_party_licenses" => third_party_licenses: String,
        "license_url" => license_url: String,
        "other_license_urls" => other_license_urls: Vec<String>,
        "thumbnail" => thumbnail: Option<u32>,
        "terms" => terms: Option<Terms>,
    }
}

object! {
    Terms stores model::LicenseTerms {
        "wearers" => wearers: Wearers,
        "commercial_use" => commercial_use: CommercialUse,
        "modification" => modification: Modification,
        "allows_redistribution" => allows_redistribution: bool,
        "allows_no_credit" => allows_no_credit: bool,
        "allows_violence" => allows_violence: bool,
        "allows_sexual_use" => allows_sexual_use: bool,
        "allows_political_use" => allows_political_use: bool,
        "allows_antisocial_use" => allows_antisocial_use: bool,
    }
}

choice! {
    Wearers stores model::Wearers {
        "only_author" => OnlyAuthor,
        "licensed" => Licensed,
        "everyone" => Everyone,
    }
}

choice! {
    CommercialUse stores model::CommercialUse {
        "personal_non_profit" => PersonalNonProfit,
        "personal_profit" => PersonalProfit,
        "corporation" => Corporation,
    }
}

choice! {
    Modification stores model::Modification {
        "prohibited" => Prohibited,
        "allowed" => Allowed,
        "allowed_with_redistribution" => AllowedWithRedistribution,
    }
}
