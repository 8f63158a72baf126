#include "AetherLoader.h"
#include "AetherSkeletalMesh.h"
#include "AetherSubsystem.h"
#include "AetherTextures.h"
#include "Async/Async.h"
#include "Engine/Engine.h"
#include "Engine/SkeletalMesh.h"
#include "Engine/Texture2D.h"
#include "Engine/World.h"
#include "HAL/PlatformTime.h"
#include "Materials/MaterialInterface.h"
#include "Misc/App.h"

void UAetherLoader::Enqueue(UObject* WorldContext, FAetherLoadRequest Request, const FAetherLoaded& OnLoaded, UMaterialInterface* BaseMaterial)
{
	const UWorld* World = WorldContext ? WorldContext->GetWorld() : nullptr;
	const UAetherSubsystem* Subsystem = World ? World->GetSubsystem<UAetherSubsystem>() : nullptr;
	const UAetherSubsystem& Settings = Subsystem ? *Subsystem : *GetDefault<UAetherSubsystem>();
	Request.MinimumRating = uint32(Settings.MinimumRating);
	Request.MaxTextureSide = uint32(FMath::Max(Settings.MaxTextureSide, 1));
	Request.MaxTextureBytes = uint64(FMath::Max(Settings.MaxTextureMebibytes, 0)) << 20;
	Request.bDraws = FApp::CanEverRender() && !(World && World->GetNetMode() == NM_DedicatedServer);
	if (Request.bDraws)
	{
		Request.MaxSectionBones = Aether::GetMaxSectionBones();
		Request.TextureFormats = Aether::GetTextureFormats();
	}
	if (UAetherLoader* Loader = GEngine ? GEngine->GetEngineSubsystem<UAetherLoader>() : nullptr)
	{
		Loader->Jobs.Add({MoveTemp(Request), OnLoaded, BaseMaterial});
	}
}

void UAetherLoader::Initialize(FSubsystemCollectionBase& Collection)
{
	Super::Initialize(Collection);
	Ticker = FTSTicker::GetCoreTicker().AddTicker(FTickerDelegate::CreateUObject(this, &UAetherLoader::Tick));
}

void UAetherLoader::Deinitialize()
{
	FTSTicker::GetCoreTicker().RemoveTicker(Ticker);
	if (File)
	{
		Decoding.Wait();
	}
	Jobs.Reset();
	Super::Deinitialize();
}

bool UAetherLoader::Tick(float)
{
	constexpr double SecondsPerFrame = 0.002;
	if (!File)
	{
		StartDecoding();
	}
	else if (Decoding.IsReady())
	{
		// It is unbound once the object that asked has gone.
		const bool bIsWanted = File->Error.IsEmpty() && Jobs[0].OnLoaded.IsBound();
		if (bIsWanted && !Asset)
		{
			PlanSteps();
		}
		const double Deadline = FPlatformTime::Seconds() + SecondsPerFrame;
		while (bIsWanted && NextStep < Steps.Num() && FPlatformTime::Seconds() < Deadline)
		{
			Steps[NextStep++]();
		}
		if (!bIsWanted || NextStep == Steps.Num())
		{
			Finish();
		}
	}
	return true;
}

void UAetherLoader::StartDecoding()
{
	Jobs.RemoveAll([](const FJob& Job) { return !Job.OnLoaded.IsBound(); });
	if (Jobs.Num() == 0)
	{
		return;
	}
	File = MakeShared<FAetherDecodedFile>();
	// A thread of its own has a whole stack, and holds up none of the engine's pools.
	Decoding = Async(EAsyncExecution::Thread, [Result = File, Request = MakeShared<FAetherLoadRequest>(MoveTemp(Jobs[0].Request))]
	{
		*Result = Aether::Decode(MoveTemp(*Request));
	});
}

void UAetherLoader::PlanSteps()
{
	Asset = NewObject<UAetherModelAsset>();
	Asset->Drawable = std::move(File->Drawable);
	Asset->Layout = std::move(File->Layout);
	if (Asset->Layout.lods.empty())
	{
		return;
	}
	for (const aether::TextureData& Texture : File->Textures)
	{
		Steps.Add([this, &Texture] { Asset->Textures.Add(Aether::CreateTexture(Texture, Asset)); });
	}
	Steps.Add([this] { Asset->CreateMaterials(Jobs[0].BaseMaterial.Get(), File->Atlas.bytes.empty() ? nullptr : Aether::CreateTexture(File->Atlas, Asset)); });
	Steps.Add([this] { Asset->Mesh = Aether::BeginSkeletalMesh(Asset->Layout, Asset); });
	for (const aether::SkeletalLod& Lod : Asset->Layout.lods)
	{
		Steps.Add([this, &Lod] { Aether::AddLod(*Asset->Mesh, Lod); });
	}
	for (uint32 Morph = 0; Morph < Asset->Layout.morph_names.size(); Morph++)
	{
		Steps.Add([this, Morph]
		{
			if (Aether::AddMorphTarget(*Asset->Mesh, Asset->Layout, Morph))
			{
				Asset->MorphOfTarget.Add(Morph);
			}
		});
	}
	Steps.Add([this]
	{
		Aether::FinishSkeletalMesh(*Asset->Mesh, Asset->Layout);
		for (aether::SkeletalLod& Lod : Asset->Layout.lods)
		{
			aether::SkeletalLod SectionsAlone;
			SectionsAlone.sections = std::move(Lod.sections);
			Lod = std::move(SectionsAlone);
		}
	});
}

void UAetherLoader::Finish()
{
	// The callback may queue another load, so this one ends first.
	const FAetherLoaded OnLoaded = Jobs[0].OnLoaded;
	const FString Error = File->Error;
	UAetherModelAsset* Loaded = Asset;
	Jobs.RemoveAt(0);
	Steps.Reset();
	NextStep = 0;
	File.Reset();
	Asset = nullptr;
	OnLoaded.ExecuteIfBound(Loaded, Error);
}
