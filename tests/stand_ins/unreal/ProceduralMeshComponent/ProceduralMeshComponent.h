#pragma once

#include "Components/PrimitiveComponent.h"

struct FProcMeshTangent {};

struct FProcMeshVertex {
    FVector Position;
    FVector2D UV0;
    FColor Color;
};

struct FProcMeshSection {
    TArray<FProcMeshVertex> ProcVertexBuffer;
    TArray<int32> ProcIndexBuffer;
};

// It has one section at most.
class UProceduralMeshComponent : public UPrimitiveComponent {
  public:
    int32 GetNumSections() const { return Section.ProcIndexBuffer.Num() > 0; }
    FProcMeshSection* GetProcMeshSection(int32) { return &Section; }
    void CreateMeshSection(int32 Index, const TArray<FVector>& Vertices, const TArray<int32>& Triangles, const TArray<FVector>& Normals,
                           const TArray<FVector2D>& UV0, const TArray<FColor>& Colors, const TArray<FProcMeshTangent>& Tangents, bool) {
        Section.ProcIndexBuffer = Triangles;
        Section.ProcVertexBuffer.SetNum(Vertices.Num());
        UpdateMeshSection(Index, Vertices, Normals, UV0, Colors, Tangents);
    }
    void UpdateMeshSection(int32 Index, const TArray<FVector>& Vertices, const TArray<FVector>&, const TArray<FVector2D>& UV0,
                           const TArray<FColor>& Colors, const TArray<FProcMeshTangent>&) {
        check(Index == 0 && Vertices.Num() == Section.ProcVertexBuffer.Num());
        for (int32 Vertex = 0; Vertex < Vertices.Num(); Vertex++) Section.ProcVertexBuffer[Vertex] = {Vertices[Vertex], UV0[Vertex], Colors[Vertex]};
    }

  private:
    FProcMeshSection Section;
};
