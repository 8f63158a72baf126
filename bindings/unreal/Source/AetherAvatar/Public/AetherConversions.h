// Between Unreal's types and the library's. Both are in Unreal's space, so only the precision changes.
#pragma once

#include "CoreMinimal.h"
THIRD_PARTY_INCLUDES_START
#include "aether_avatar.hpp"
THIRD_PARTY_INCLUDES_END

AETHERAVATAR_API DECLARE_LOG_CATEGORY_EXTERN(LogAether, Log, All);

namespace Aether
{
/** If not, any call of the library may crash. The plugin's own classes then refuse their work. */
AETHERAVATAR_API bool IsLibraryLoaded();

inline FVector3f ToVector3f(const aether::Vector3& Value) { return FVector3f(Value.x, Value.y, Value.z); }
inline FVector ToVector(const float* Value) { return FVector(Value[0], Value[1], Value[2]); }
inline FQuat ToQuat(const float* Value) { return FQuat(Value[0], Value[1], Value[2], Value[3]); }
inline FTransform ToEngine(const AetherTransform& Value) { return FTransform(ToQuat(Value.rotation), ToVector(Value.translation), ToVector(Value.scale)); }
inline aether::Vector3 ToAether(const FVector& Value) { return {float(Value.X), float(Value.Y), float(Value.Z)}; }

inline AetherTransform ToAether(const FTransform& Value)
{
	const aether::Vector3 Location = ToAether(Value.GetLocation()), Scale = ToAether(Value.GetScale3D());
	const FQuat Rotation = Value.GetRotation();
	return {{Location.x, Location.y, Location.z}, {float(Rotation.X), float(Rotation.Y), float(Rotation.Z), float(Rotation.W)}, {Scale.x, Scale.y, Scale.z}};
}

inline AetherPose ToPose(const FTransform& Value)
{
	const AetherTransform All = ToAether(Value);
	return {{All.translation[0], All.translation[1], All.translation[2]}, {All.rotation[0], All.rotation[1], All.rotation[2], All.rotation[3]}};
}

inline FTransform ToEngine(const AetherPose& Value) { return FTransform(ToQuat(Value.rotation), ToVector(Value.position)); }
inline TArray<uint8> ToArray(const std::vector<uint8>& Value) { return TArray<uint8>(Value.data(), int32(Value.size())); }
inline aether::Bytes ToBytes(const TArray<uint8>& Value) { return {Value.GetData(), size_t(Value.Num())}; }

/** The cause of this thread's last failure. */
inline FString LastError() { return UTF8_TO_TCHAR(aether::error_message().c_str()); }

/** Logs a failure. */
template <class T> bool Succeeded(const T& Outcome)
{
	if (!Outcome)
	{
		UE_LOG(LogAether, Warning, TEXT("%s"), *LastError());
	}
	return bool(Outcome);
}

inline AetherLoadOptions LoadOptions()
{
	AetherLoadOptions Options = aether::defaults<AetherLoadOptions>();
	Options.space = AETHER_SPACE_UNREAL;
	return Options;
}
}
