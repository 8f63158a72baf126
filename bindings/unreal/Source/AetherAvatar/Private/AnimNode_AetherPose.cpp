#include "AnimNode_AetherPose.h"
#include "AetherAvatarComponent.h"
#include "Animation/AnimInstance.h"
#include "GameFramework/Actor.h"

void FAnimNode_AetherPose::PreUpdate(const UAnimInstance* InAnimInstance)
{
	const AActor* Actor = InAnimInstance->GetOwningActor();
	if (const UAetherAvatarComponent* Avatar = Actor ? Actor->FindComponentByClass<UAetherAvatarComponent>() : nullptr)
	{
		Avatar->GetPose(InAnimInstance->GetSkelMeshComponent(), Pose);
		MorphNames = Avatar->GetMorphNames();
	}
	else
	{
		Pose.bones.clear();
	}
}

void FAnimNode_AetherPose::EvaluateSkeletalControl_AnyThread(FComponentSpacePoseContext& Output, TArray<FBoneTransform>& OutBoneTransforms)
{
	const FCompactPose& Compact = Output.Pose.GetPose();
	const FTransform Placement = Aether::ToEngine(Pose.placement);
	// In this order they are sorted, as the engine requires.
	for (const FCompactPoseBoneIndex Bone : Compact.ForEachBoneIndex())
	{
		const size_t MeshBone = size_t(Compact.GetBoneContainer().MakeMeshPoseIndex(Bone).GetInt());
		if (MeshBone < Pose.bones.size())
		{
			OutBoneTransforms.Add(FBoneTransform(Bone, Aether::ToEngine(Pose.bones[MeshBone]).GetRelativeTransform(Placement)));
		}
	}
	for (int32 Morph = 0; Morph < MorphNames.Num() && size_t(Morph) < Pose.morph_weights.size(); Morph++)
	{
		if (const float Weight = Pose.morph_weights[size_t(Morph)])
		{
			Output.Curve.Set(MorphNames[Morph], Weight * ActualAlpha);
		}
	}
}
