#include "AetherTextures.h"
#include "Engine/Texture2D.h"
#include "PixelFormat.h"
#include "TextureResource.h"

namespace AetherTextures
{
EPixelFormat ToPixelFormat(uint32 Format)
{
	return Format == AETHER_TEXTURE_FORMAT_BC7 ? PF_BC7 : Format == AETHER_TEXTURE_FORMAT_ASTC ? PF_ASTC_4x4 : PF_R8G8B8A8;
}

TextureAddress ToAddress(uint32 Wrap)
{
	return Wrap == AETHER_WRAP_CLAMP ? TA_Clamp : Wrap == AETHER_WRAP_MIRROR ? TA_Mirror : TA_Wrap;
}
}

std::vector<uint32> Aether::GetTextureFormats()
{
	std::vector<uint32> Formats;
	for (const uint32 Format : {uint32(AETHER_TEXTURE_FORMAT_BC7), uint32(AETHER_TEXTURE_FORMAT_ASTC)})
	{
		if (GPixelFormats[AetherTextures::ToPixelFormat(Format)].Supported)
		{
			Formats.push_back(Format);
		}
	}
	return Formats;
}

UTexture2D* Aether::CreateTexture(const aether::TextureData& Data, UObject* Outer)
{
	if (!Data.warning.empty())
	{
		UE_LOG(LogAether, Warning, TEXT("%s"), UTF8_TO_TCHAR(Data.warning.c_str()));
	}
	FTexturePlatformData* PlatformData = new FTexturePlatformData();
	PlatformData->SizeX = int32(Data.upload.width);
	PlatformData->SizeY = int32(Data.upload.height);
	PlatformData->PixelFormat = AetherTextures::ToPixelFormat(Data.format);
	for (const aether::TextureData::Mip& Source : Data.mips())
	{
		FTexture2DMipMap* Mip = new FTexture2DMipMap();
		PlatformData->Mips.Add(Mip);
		Mip->SizeX = uint16(Source.width);
		Mip->SizeY = uint16(Source.height);
		Mip->SizeZ = 1;
		Mip->BulkData.Lock(LOCK_READ_WRITE);
		FMemory::Memcpy(Mip->BulkData.Realloc(int64(Source.bytes.size())), Source.bytes.data(), Source.bytes.size());
		Mip->BulkData.Unlock();
	}

	// A normal map is a plain linear texture too, since the shading unpacks it.
	UTexture2D* Texture = NewObject<UTexture2D>(Outer, NAME_None, RF_Transient);
	Texture->SetPlatformData(PlatformData);
	Texture->NeverStream = true;
	Texture->SRGB = Data.upload.is_srgb != 0;
	Texture->Filter = Data.upload.nearest ? TF_Nearest : TF_Default;
	Texture->AddressX = AetherTextures::ToAddress(Data.upload.wrap[0]);
	Texture->AddressY = AetherTextures::ToAddress(Data.upload.wrap[1]);
	Texture->UpdateResource();
	return Texture;
}
