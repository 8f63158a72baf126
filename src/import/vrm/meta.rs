//! Credits and licence terms.

use serde_json::Value;

use crate::import::json::Loose;
use crate::model::{CommercialUse, LicenseTerms, Meta, ModelData, Modification, Wearers};

fn texts<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    values.into_iter().map(Loose::text).filter(|text| !text.is_empty()).map(str::to_owned).collect()
}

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
        authors: texts(json["authors"].list()),
        copyright: text("copyrightInformation"),
        contact: text("contactInformation"),
        references: texts(json["references"].list()),
        third_party_licenses: text("thirdPartyLicenses"),
        license_url: text("licenseUrl"),
        other_license_urls: texts([&json["otherLicenseUrl"]]),
        thumbnail: json["thumbnailImage"].index_below(data.images.len()),
        terms: Some(terms),
    }
}

/// What 0.x does not state stays forbidden.
pub(super) fn read_v0(json: &Value, data: &ModelData) -> Meta {
    // The schema's keys are misspelt, and some exporters correct them.
    let allows = |usage: &str| {
        [format!("{usage}UssageName"), format!("{usage}UsageName")].iter().any(|key| json[key] == "Allow")
    };
    let license = json["licenseName"].text();
    let (license_url, is_commons) = match license {
        "CC0" => ("https://creativecommons.org/publicdomain/zero/1.0/".to_owned(), true),
        "CC_BY" | "CC_BY_NC" | "CC_BY_SA" | "CC_BY_NC_SA" | "CC_BY_ND" | "CC_BY_NC_ND" => (
            format!("https://creativecommons.org/licenses/{}/4.0/", license[3..].to_lowercase().replace('_', "-")),
            true,
        ),
        _ => (String::new(), false),
    };
    let terms = LicenseTerms {
        wearers: match json["allowedUserName"].text() {
            "Everyone" => Wearers::Everyone,
            "ExplicitlyLicensedPerson" => Wearers::Licensed,
            _ => Wearers::OnlyAuthor,
        },
        commercial_use: match allows("commercial") && !license.contains("_NC") {
            true => CommercialUse::PersonalProfit,
            false => CommercialUse::PersonalNonProfit,
        },
        modification: match is_commons && !license.ends_with("_ND") {
            true => Modification::AllowedWithRedistribution,
            false => Modification::Prohibited,
        },
        allows_redistribution: is_commons,
        allows_no_credit: license == "CC0",
        allows_violence: allows("violent"),
        allows_sexual_use: allows("sexual"),
        ..LicenseTerms::default()
    };
    Meta {
        name: json["title"].text().to_owned(),
        version: json["version"].text().to_owned(),
        authors: texts([&json["author"]]),
        contact: json["contactInformation"].text().to_owned(),
        references: texts([&json["reference"]]),
        license_url,
        other_license_urls: texts([&json["otherLicenseUrl"], &json["otherPermissionUrl"]]),
        thumbnail: json["texture"]
            .index_below(data.textures.len())
            .and_then(|texture| data.textures[texture as usize].image),
        terms: Some(terms),
        ..data.meta.clone()
    }
}
