#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "CoreTypes.h"

template <class T> class TArray {
  public:
    TArray() = default;
    TArray(const T* First, int32 Count) : Items(First, First + Count) {}
    TArray(std::initializer_list<T> List) : Items(List) {}
    int32 Num() const { return int32(Items.size()); }
    const T* GetData() const { return Items.data(); }
    bool IsValidIndex(int32 Index) const { return Index >= 0 && Index < Num(); }
    T& operator[](int32 Index) { return check(IsValidIndex(Index)), Items[size_t(Index)]; }
    const T& operator[](int32 Index) const { return check(IsValidIndex(Index)), Items[size_t(Index)]; }
    T& Last() { return (*this)[Num() - 1]; }
    bool operator==(const TArray& Other) const { return Items == Other.Items; }
    int32 Find(const T& Item) const { return Contains(Item) ? int32(std::find(begin(), end(), Item) - begin()) : INDEX_NONE; }
    bool Contains(const T& Item) const { return std::find(begin(), end(), Item) != end(); }
    int32 Add(T Item) { return Items.push_back(std::move(Item)), Num() - 1; }
    int32 AddUnique(const T& Item) { return Contains(Item) ? Find(Item) : Add(Item); }
    T& AddDefaulted_GetRef() { return Items.emplace_back(); }
    void AddZeroed(int32 Count) { SetNum(Num() + Count); }
    void SetNum(int32 Count) { Items.resize(size_t(Count)); }
    void Reserve(int32 Count) { Items.reserve(size_t(Count)); }
    void Remove(const T& Item) { Items.erase(std::remove(begin(), end(), Item), end()); }
    void RemoveAt(int32 Index) { Items.erase(begin() + Index); }
    template <class F> void RemoveAll(const F& Predicate) { Items.erase(std::remove_if(begin(), end(), Predicate), end()); }
    void Reset() { Items.clear(); }
    void Empty() { Items = {}; }
    auto begin() { return Items.begin(); }
    auto end() { return Items.end(); }
    auto begin() const { return Items.begin(); }
    auto end() const { return Items.end(); }

  private:
    std::vector<T> Items;
};

template <class T> class TIndirectArray {
  public:
    int32 Add(T* Item) { return Items.Add(std::unique_ptr<T>(Item)); }
    int32 Num() const { return Items.Num(); }
    T& operator[](int32 Index) const { return *Items[Index]; }

  private:
    TArray<std::unique_ptr<T>> Items;
};
