#pragma once

#include <memory>

template <class T> struct TSharedPtr : private std::shared_ptr<T> {
    using Base = std::shared_ptr<T>;
    using Base::Base;
    using Base::operator*;
    using Base::operator->;
    using Base::operator bool;
    bool IsValid() const { return bool(*this); }
    T* Get() const { return Base::get(); }
    void Reset() { Base::reset(); }
};

template <class T, class... In> TSharedPtr<T> MakeShared(In&&... Arguments) { return TSharedPtr<T>(new T(std::forward<In>(Arguments)...)); }
