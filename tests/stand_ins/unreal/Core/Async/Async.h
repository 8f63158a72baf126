#pragma once

#include <atomic>

#include "Async/Future.h"
#include "CoreTypes.h"

namespace StandIn {
inline std::atomic<int32> WorkerCount, MostWorkers;
}

enum class EAsyncExecution { Thread };

template <class F> TFuture<void> Async(EAsyncExecution, F Work) {
    StandIn::MostWorkers = std::max<int32>(StandIn::MostWorkers, ++StandIn::WorkerCount);
    return {std::async(std::launch::async, [Work] { Work(), StandIn::WorkerCount--; })};
}
