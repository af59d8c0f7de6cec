#include "test/differential/Kernel/Device.h"
#include <vulkan/vulkan.h>

namespace lens::differential {

static void require(VkResult result) {
  if (result != VK_SUCCESS)
    llvm::reportFatalUsageError("Vulkan has failed with " + Twine(int(result)));
}

namespace {

/// It lives as long as the process.
struct Device {
  Device();

  VkDevice handle = nullptr;
  VkQueue queue = nullptr;
};

/// One run, and the objects that are destroyed after it.
class Dispatch {
public:
  explicit Dispatch(const Device &device) : device(device) {}
  Dispatch(const Dispatch &) = delete;
  Dispatch &operator=(const Dispatch &) = delete;
  ~Dispatch() {
    for (const std::function<void()> &destroy : llvm::reverse(destructors))
      destroy();
  }

  /// Gives the memory of the next binding.
  void *addBuffer(VkDeviceSize bytes, bool isUniform);
  void run(ArrayRef<uint32_t> code, const std::string &entryPoint);

private:
  template <typename Info, typename Handle>
  Handle make(VkResult (*create)(VkDevice, const Info *,
                                 const VkAllocationCallbacks *, Handle *),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks *),
              const std::type_identity_t<Info> &info) {
    Handle made = nullptr;
    require(create(device.handle, &info, nullptr, &made));
    destructors.emplace_back(
        [=, this] { destroy(device.handle, made, nullptr); });
    return made;
  }

  VkDescriptorSetLayout describeBindings();
  VkDescriptorSet bind(VkDescriptorSetLayout layout);

  const Device &device;
  std::vector<VkDescriptorBufferInfo> buffers;
  std::vector<VkDescriptorType> types;
  std::vector<std::function<void()>> destructors;
};

} // namespace

static VkPhysicalDevice findCPU() {
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  VkInstance instance = nullptr;
  require(vkCreateInstance(&info, nullptr, &instance));
  std::array<VkPhysicalDevice, 32> all{};
  uint32_t count = all.size();
  require(vkEnumeratePhysicalDevices(instance, &count, all.data()));
  for (VkPhysicalDevice candidate : ArrayRef(all.data(), count)) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(candidate, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
      return candidate;
  }
  llvm::reportFatalUsageError(
      "there is no lavapipe; install mesa-vulkan-drivers");
}

Device::Device() {
  VkPhysicalDevice cpu = findCPU();
  // Every feature that the device has is switched on.
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floats{
      .sType =
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  VkPhysicalDeviceVulkan12Features eightBits{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .pNext = &floats};
  VkPhysicalDeviceVulkan11Features sixteenBits{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
      .pNext = &eightBits};
  VkPhysicalDeviceFeatures2 features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
      .pNext = &sixteenBits};
  vkGetPhysicalDeviceFeatures2(cpu, &features);

  float priority = 1;
  VkDeviceQueueCreateInfo queueInfo{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueCount = 1,
      .pQueuePriorities = &priority};
  const char *extension = VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME;
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .pNext = &features,
                          .queueCreateInfoCount = 1,
                          .pQueueCreateInfos = &queueInfo,
                          .enabledExtensionCount = 1,
                          .ppEnabledExtensionNames = &extension};
  require(vkCreateDevice(cpu, &info, nullptr, &handle));
  vkGetDeviceQueue(handle, 0, 0, &queue);
}

void *Dispatch::addBuffer(VkDeviceSize bytes, bool isUniform) {
  VkBuffer buffer = make(vkCreateBuffer, vkDestroyBuffer,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = bytes,
                          .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                   VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.handle, buffer, &needs);
  // The device's only type of memory is the host's.
  VkDeviceMemory memory = make(vkAllocateMemory, vkFreeMemory,
                               {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                .allocationSize = needs.size});
  require(vkBindBufferMemory(device.handle, buffer, memory, 0));
  buffers.push_back({buffer, 0, bytes});
  types.push_back(isUniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                            : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
  void *mapped = nullptr;
  require(vkMapMemory(device.handle, memory, 0, bytes, 0, &mapped));
  return mapped;
}

VkDescriptorSetLayout Dispatch::describeBindings() {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (uint32_t number : llvm::seq<uint32_t>(buffers.size()))
    bindings.push_back({number, types[number], 1, VK_SHADER_STAGE_COMPUTE_BIT});
  return make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
              {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
               .bindingCount = uint32_t(bindings.size()),
               .pBindings = bindings.data()});
}

VkDescriptorSet Dispatch::bind(VkDescriptorSetLayout layout) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (VkDescriptorType type : types)
    sizes.push_back({type, 1});
  VkDescriptorSetAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool =
          make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
               {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                .maxSets = 1,
                .poolSizeCount = uint32_t(sizes.size()),
                .pPoolSizes = sizes.data()}),
      .descriptorSetCount = 1,
      .pSetLayouts = &layout};
  VkDescriptorSet set = nullptr;
  require(vkAllocateDescriptorSets(device.handle, &info, &set));
  for (auto [number, buffer] : llvm::enumerate(buffers)) {
    VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .dstSet = set,
                               .dstBinding = uint32_t(number),
                               .descriptorCount = 1,
                               .descriptorType = types[number],
                               .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
  }
  return set;
}

static VkResult createPipeline(VkDevice device,
                               const VkComputePipelineCreateInfo *info,
                               const VkAllocationCallbacks *allocator,
                               VkPipeline *pipeline) {
  return vkCreateComputePipelines(device, nullptr, 1, info, allocator,
                                  pipeline);
}

void Dispatch::run(ArrayRef<uint32_t> code, const std::string &entryPoint) {
  VkDescriptorSetLayout bindings = describeBindings();
  VkDescriptorSet set = bind(bindings);
  VkPipelineLayout layout =
      make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
           {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
            .setLayoutCount = 1,
            .pSetLayouts = &bindings});
  VkShaderModule shader =
      make(vkCreateShaderModule, vkDestroyShaderModule,
           {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
            .codeSize = code.size() * sizeof(uint32_t),
            .pCode = code.data()});
  VkPipeline pipeline = make(
      createPipeline, vkDestroyPipeline,
      {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
       .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                 .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                 .module = shader,
                 .pName = entryPoint.c_str()},
       .layout = layout});

  VkCommandBufferAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool =
          make(vkCreateCommandPool, vkDestroyCommandPool,
               {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
      .commandBufferCount = 1};
  VkCommandBuffer commands = nullptr;
  require(vkAllocateCommandBuffers(device.handle, &allocation, &commands));
  VkCommandBufferBeginInfo begin{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  require(vkBeginCommandBuffer(commands, &begin));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0,
                          1, &set, 0, nullptr);
  vkCmdDispatch(commands, 1, 1, 1);
  require(vkEndCommandBuffer(commands));
  VkSubmitInfo submission{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
  require(vkQueueSubmit(device.queue, 1, &submission, nullptr));
  require(vkQueueWaitIdle(device.queue));
}

void runOnDevice(ArrayRef<uint32_t> code, const std::string &entryPoint,
                 llvm::MutableArrayRef<Binding> buffers) {
  static const Device device;
  Dispatch dispatch(device);
  std::vector<uint32_t *> mapped;
  for (const auto &[words, isUniform] : buffers) {
    mapped.push_back(static_cast<uint32_t *>(
        dispatch.addBuffer(words.size() * sizeof(uint32_t), isUniform)));
    llvm::copy(words, mapped.back());
  }
  dispatch.run(code, entryPoint);
  for (auto [buffer, memory] : llvm::zip(buffers, mapped))
    std::copy_n(memory, buffer.words.size(), buffer.words.begin());
}

} // namespace lens::differential
