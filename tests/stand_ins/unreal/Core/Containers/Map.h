#pragma once

#include <map>

#include "CoreTypes.h"

template <class K, class V> class TMap {
    struct FPair {
        K Key;
        V Value;
    };
    using FPairs = std::map<K, FPair>;

  public:
    struct TIterator {
        FPairs& Pairs;
        typename FPairs::iterator Current;
        bool bWasRemoved = false;
        explicit operator bool() const { return Current != Pairs.end(); }
        bool operator!=(const TIterator& Other) const { return Current != Other.Current; }
        void operator++() { Current = std::exchange(bWasRemoved, false) ? Pairs.erase(Current) : std::next(Current); }
        FPair& operator*() const { return Current->second; }
        const K& Key() const { return Current->first; }
        V& Value() const { return Current->second.Value; }
        void RemoveCurrent() { bWasRemoved = true; }
    };

    int32 Num() const { return int32(Pairs.size()); }
    bool Contains(const K& Key) const { return Pairs.count(Key) > 0; }
    V& FindOrAdd(const K& Key) { return Pairs.try_emplace(Key, FPair{Key, V()}).first->second.Value; }
    V& Add(const K& Key, V Value = V()) { return FindOrAdd(Key) = std::move(Value); }
    V FindRef(const K& Key) const { return Contains(Key) ? Pairs.at(Key).Value : V(); }
    V& operator[](const K& Key) { return check(Contains(Key)), FindOrAdd(Key); }
    void Remove(const K& Key) { Pairs.erase(Key); }
    void Reset() { Pairs.clear(); }
    TIterator CreateIterator() { return begin(); }
    TIterator begin() { return {Pairs, Pairs.begin()}; }
    TIterator end() { return {Pairs, Pairs.end()}; }

  private:
    FPairs Pairs;
};
