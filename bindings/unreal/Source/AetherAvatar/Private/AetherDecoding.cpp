#include "AetherDecoding.h"
#include "HAL/FileManager.h"
#include "Misc/FileHelper.h"

namespace AetherDecoding
{
/** Of the images in a filled Drawable. */
constexpr uint32 MaxDrawableSide = 1024;

// Each of these gives an error, or an empty string.

FString ReadBytes(FAetherLoadRequest& Request)
{
	if (Request.Path.IsEmpty())
	{
		return FString();
	}
	const int64 MaxBytes = int64(Aether::LoadOptions().max_file_bytes);
	if (IFileManager::Get().FileSize(*Request.Path) > MaxBytes)
	{
		return FString::Printf(TEXT("%s is larger than the limit of %d MiB"), *Request.Path, int32(MaxBytes >> 20));
	}
	return FFileHelper::LoadFileToArray(Request.Bytes, *Request.Path, FILEREAD_Silent) ? FString() : Request.Path + TEXT(" could not be read");
}

FString Parse(const FAetherLoadRequest& Request, aether::Drawable& Drawable)
{
	AetherLoadOptions Options = Aether::LoadOptions();
	if (Request.bFillsDrawable)
	{
		Drawable = *aether::Drawable::load(Aether::ToBytes(Request.Bytes), Options, Request.MinimumRating, MaxDrawableSide);
		return UTF8_TO_TCHAR(Drawable.refusal.c_str());
	}
	if (!Request.bDraws)
	{
		Options.flags |= AETHER_LOAD_SKIP_SIMPLIFYING;
	}
	Drawable.model = *aether::Model::load(Aether::ToBytes(Request.Bytes), Options);
	if (!Drawable.model)
	{
		return Aether::LastError();
	}
	Drawable.info = *Drawable.model.info();
	if (Drawable.info.rating < Request.MinimumRating)
	{
		return FString(TEXT("The avatar is too heavy for this world:\n")) + UTF8_TO_TCHAR(aether::advise(*Drawable.model.stats(), Request.MinimumRating)->c_str());
	}
	return FString();
}

FString PrepareDrawing(const FAetherLoadRequest& Request, FAetherDecodedFile& File)
{
	const aether::Model& Model = File.Drawable.model;
	auto Layout = aether::SkeletalMesh::prepare(Model, Request.MaxSectionBones);
	if (!Layout)
	{
		return TEXT("The avatar needs more bones, sections or morph deltas than a skeletal mesh may have");
	}
	File.Layout = std::move(*Layout);
	if (!File.Layout.lods.empty())
	{
		File.Textures = aether::read_textures(Model, Request.TextureFormats, Request.MaxTextureSide, Request.MaxTextureBytes);
		File.Atlas = *aether::read_atlas(Model);
	}
	return FString();
}
}

FAetherDecodedFile Aether::Decode(FAetherLoadRequest Request)
{
	FAetherDecodedFile File;
	File.Error = IsLibraryLoaded() ? AetherDecoding::ReadBytes(Request) : FString(TEXT("The Aether library is not loaded"));
	if (File.Error.IsEmpty())
	{
		File.Error = AetherDecoding::Parse(Request, File.Drawable);
	}
	Request.Bytes.Empty();
	if (File.Error.IsEmpty() && Request.bDraws)
	{
		File.Error = AetherDecoding::PrepareDrawing(Request, File);
	}
	return File;
}
