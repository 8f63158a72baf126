//! Reads a VRM's credits and licence terms.

use serde_json::Value;

use crate::import::json::LenientJson;
use crate::model::{CommercialUse, LicenseTerms, Meta, ModelData, Modification, Wearers};

fn non_empty_strings<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    values.into_iter().map(LenientJson::text).filter(|text| !text.is_empty()).map(str::to_owned).collect()
}

/// Reads VRM 1.0's `meta`. A permission that is absent or unknown is denied.
pub(super) fn read_v1(json: &Value, data: &ModelData) -> Meta {
    let text = |key: &str| json[key].text().to_owned();
    let terms = LicenseTerms {
        wearers: match json["avatarPermission"].text() {
            "everyone" => Wearers::Everyone,
            "onlySeparatelyLicensedPerson" | "explicitlyLicensedPerson" => Wearers::Licensed,
            _ => Wearers::OnlyAuthor,
        },
        commercial_use: match json["commercialUsage"].text() {
            "corporation" => CommercialUse::Corporation,
            "personalProfit" => CommercialUse::PersonalProfit,
            _ => CommercialUse::PersonalNonProfit,
        },
        modification: match json["modification"].text() {
            "allowModificationRedistribution" => Modification::AllowedWithRedistribution,
            "allowModification" => Modification::Allowed,
            _ => Modification::Prohibited,
        },
        allows_redistribution: json["allowRedistribution"].flag(),
        allows_no_credit: json["creditNotation"] == "unnecessary",
        allows_violence: json["allowExcessivelyViolentUsage"].flag(),
        allows_sexual_use: json["allowExcessivelySexualUsage"].flag(),
        allows_political_use: json["allowPoliticalOrReligiousUsage"].flag(),
        allows_antisocial_use: json["allowAntisocialOrHateUsage"].flag(),
    };
    Meta {
        name: text("name"),
        version: text("version"),
        authors: non_empty_strings(json["authors"].list()),
        copyright: text("copyrightInformation"),
        contact: text("contactInformation"),
        references: non_empty_strings(json["references"].list()),
        third_party_licenses: text("thirdPartyLicenses"),
        license_url: text("licenseUrl"),
        other_license_urls: non_empty_strings([&json["otherLicenseUrl"]]),
        thumbnail: json["thumbnailImage"].index_below(data.images.len()),
        terms: Some(terms),
    }
}

/// Reads VRM 0.x's `meta`, and migrates its terms to those of 1.0. What 0.x does not state stays forbidden.
pub(super) fn read_v0(json: &Value, data: &ModelData) -> Meta {
    // The 0.x schema spells these keys "Ussage", and some exporters correct that.
    let allows = |usage: &str| {
        [format!("{usage}UssageName"), format!("{usage}UsageName")].iter().any(|key| json[key] == "Allow")
    };
    let license = json["licenseName"].text();
    let creative_commons_url = creative_commons_url(license);
    let is_creative_commons = creative_commons_url.is_some();
    let terms = LicenseTerms {
        wearers: match json["allowedUserName"].text() {
            "Everyone" => Wearers::Everyone,
            "ExplicitlyLicensedPerson" => Wearers::Licensed,
            _ => Wearers::OnlyAuthor,
        },
        commercial_use: if allows("commercial") && !license.contains("_NC") {
            CommercialUse::PersonalProfit
        } else {
            CommercialUse::PersonalNonProfit
        },
        modification: if is_creative_commons && !license.ends_with("_ND") {
            Modification::AllowedWithRedistribution
        } else {
            Modification::Prohibited
        },
        allows_redistribution: is_creative_commons,
        allows_no_credit: license == "CC0",
        allows_violence: allows("violent"),
        allows_sexual_use: allows("sexual"),
        ..LicenseTerms::default()
    };
    Meta {
        name: json["title"].text().to_owned(),
        version: json["version"].text().to_owned(),
        authors: non_empty_strings([&json["author"]]),
        contact: json["contactInformation"].text().to_owned(),
        references: non_empty_strings([&json["reference"]]),
        license_url: creative_commons_url.unwrap_or_default(),
        other_license_urls: non_empty_strings([&json["otherLicenseUrl"], &json["otherPermissionUrl"]]),
        thumbnail: json["texture"]
            .index_below(data.textures.len())
            .and_then(|texture| data.textures[texture as usize].image),
        terms: Some(terms),
        ..data.meta.clone()
    }
}

/// The URL for a 0.x `licenseName`. `None` unless that is a Creative Commons licence.
fn creative_commons_url(license: &str) -> Option<String> {
    match license {
        "CC0" => Some("https://creativecommons.org/publicdomain/zero/1.0/".to_owned()),
        "CC_BY" | "CC_BY_NC" | "CC_BY_SA" | "CC_BY_NC_SA" | "CC_BY_ND" | "CC_BY_NC_ND" => {
            let code = license["CC_".len()..].to_lowercase().replace('_', "-");
            Some(format!("https://creativecommons.org/licenses/{code}/4.0/"))
        }
        _ => None,
    }
}
