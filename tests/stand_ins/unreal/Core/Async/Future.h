#pragma once

#include <future>

template <class T> struct TFuture {
    std::future<T> Inner;
    bool IsReady() const { return Inner.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
    void Wait() const { Inner.wait(); }
};
