#pragma once

#include "ReferenceSkeleton.h"

struct FSkinWeightInfo {
    FBoneIndexType InfluenceBones[12];
    uint16 InfluenceWeights[12];
};

struct FSkelMeshRenderSection {
    uint16 MaterialIndex = 0;
    uint32 BaseIndex = 0, NumTriangles = 0, BaseVertexIndex = 0, NumVertices = 0;
    int32 MaxBoneInfluences = 4;
    bool bCastShadow = true;
    TArray<FBoneIndexType> BoneMap;
    struct {
        int32 Count = 0;
        void Init(int32 VertexCount, const TMap<int32, TArray<int32>>&) { Count = VertexCount; }
    } DuplicatedVerticesBuffer;
};

struct FStaticMeshVertexBuffers {
    struct {
        TArray<FVector3f> Positions;
        void Init(uint32 Count) { Positions.SetNum(int32(Count)); }
        FVector3f& VertexPosition(uint32 Index) { return Positions[int32(Index)]; }
    } PositionVertexBuffer;
    struct {
        TArray<FVector3f> Tangents, Bitangents, Normals;
        TArray<FVector2f> Uvs[2];
        void SetUseFullPrecisionUVs(bool) { check(Normals.Num() == 0); }
        void Init(uint32 Count, uint32 UvSetCount) {
            for (auto* Vectors : {&Tangents, &Bitangents, &Normals}) Vectors->SetNum(int32(Count));
            for (uint32 Set = 0; Set < UvSetCount; Set++) Uvs[Set].SetNum(int32(Count));
        }
        void SetVertexTangents(uint32 Index, FVector3f X, FVector3f Y, FVector3f Z) {
            Tangents[int32(Index)] = X;
            Bitangents[int32(Index)] = Y;
            Normals[int32(Index)] = Z;
        }
        void SetVertexUV(uint32 Index, uint32 Set, FVector2f Uv) { Uvs[Set][int32(Index)] = Uv; }
    } StaticMeshVertexBuffer;
    struct {
        TArray<FColor> Colors;
        void Init(uint32 Count) { Colors.SetNum(int32(Count)); }
        FColor& VertexColor(uint32 Index) { return Colors[int32(Index)]; }
    } ColorVertexBuffer;
};

// It keeps only the bits that it has been told to.
struct FSkinWeightVertexBuffer {
    TArray<FSkinWeightInfo> Weights;
    bool bHasWideIndices = false, bHasWideWeights = false;
    void SetMaxBoneInfluences(uint32 Count) { check(Count == 4); }
    void SetUse16BitBoneIndex(bool bValue) { bHasWideIndices = bValue; }
    void SetUse16BitBoneWeight(bool bValue) { bHasWideWeights = bValue; }
    void operator=(const TArray<FSkinWeightInfo>& Source) {
        Weights = Source;
        for (FSkinWeightInfo& Vertex : Weights) {
            for (FBoneIndexType& Bone : Vertex.InfluenceBones) Bone &= bHasWideIndices ? 0xffff : 0xff;
            for (uint16& Weight : Vertex.InfluenceWeights) Weight &= bHasWideWeights ? 0xffff : 0xff00;
        }
    }
};

struct FSkeletalMeshLODRenderData {
    TArray<FSkelMeshRenderSection> RenderSections;
    FStaticMeshVertexBuffers StaticVertexBuffers;
    FSkinWeightVertexBuffer SkinWeightVertexBuffer;
    TArray<FBoneIndexType> RequiredBones, ActiveBoneIndices;
    struct {
        TArray<uint32> Indices;
        void RebuildIndexBuffer(uint8 Size, const TArray<uint32>& Source) {
            for (const uint32 Index : Source) Indices.Add(Size == 2 ? uint16(Index) : Index);
        }
    } MultiSizeIndexContainer;
};
