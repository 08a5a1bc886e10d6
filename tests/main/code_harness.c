/* Runs what `explain --code` printed, under validation: two frames of one triangle in each pipeline.
 *
 * mode.h is that code. pipelines.h calls PIPELINE for each of its pipelines, and defines RECORD. The argument is part
 * of the device's name. */
#include <stdio.h>

#include "mode.h"

#define REQUIRE(condition) do { if (!(condition)) exit((fprintf(stderr, "failed: %s\n", #condition), 1)); } while (0)
#define TRY(call) REQUIRE((call) == VK_SUCCESS)

static VkDevice device;
static VkPipelineLayout layout;
static VkBuffer zeros;
static int errors, draws;

static VkBool32 report(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
                       const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)type, (void)user;
    fprintf(stderr, "%s\n", data->pMessage);
    errors++;
    return VK_FALSE;
}

static VkDeviceMemory allocate(VkMemoryRequirements needs) {
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, __builtin_ctz(needs.memoryTypeBits)};
    VkDeviceMemory memory;
    TRY(vkAllocateMemory(device, &info, NULL, &memory));
    return memory;
}

static VkResult bind_image(VkDevice own, VkImage image) {
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(own, image, &needs);
    return vkBindImageMemory(own, image, allocate(needs), 0);
}

static VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, const char *path) {
    static uint32_t words[1 << 14];
    VkPipelineShaderStageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .pName = "main"};
    FILE *file = fopen(path, "rb");
    if (!file) return info;
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, fread(words, 1, sizeof words, file), words};
    TRY(vkCreateShaderModule(device, &module, NULL, &info.module));
    return info;
}

static void draw(VkCommandBuffer commands, Surfaces surfaces) {
    (void)surfaces;
    vkCmdBindVertexBuffers(commands, 0, 1, &zeros, &(VkDeviceSize){0});
    vkCmdDraw(commands, 3, 1, 0, 0);
    draws++;
}

static VkInstance create_instance(void) {
    const char *layer = "VK_LAYER_KHRONOS_validation", *extensions[] = {"VK_EXT_debug_utils", "VK_EXT_validation_features"};
    VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT checks = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, NULL, 1, &synchronization, 0, NULL};
    VkApplicationInfo application = {.apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &checks, 0, &application, 1, &layer, 2, extensions};
    VkInstance instance;
    TRY(vkCreateInstance(&info, NULL, &instance));
    VkDebugUtilsMessengerCreateInfoEXT listener = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT, NULL, 0, VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, report, NULL,
    };
    VkDebugUtilsMessengerEXT messenger;
    TRY(INSTANCE_FUNCTION(vkCreateDebugUtilsMessengerEXT)(instance, &listener, NULL, &messenger));
    return instance;
}

int main(int count, char **arguments) {
    REQUIRE(count == 2);
    VkInstance instance = create_instance();
    VkPhysicalDevice all[16], physical = VK_NULL_HANDLE;
    uint32_t devices = 16;
    TRY(vkEnumeratePhysicalDevices(instance, &devices, all));
    for (uint32_t i = 0; i < devices; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        if (strstr(properties.deviceName, arguments[1])) physical = all[i];
    }
    REQUIRE(physical);
    REQUIRE(is_supported(instance, physical));
    TRY(create_device(physical, &(VkDeviceQueueCreateInfo){VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, 0, 1, &(float){1}}, &device));

    Images images;
    TRY(create_images(device, bind_image, &images));
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    TRY(vkCreateBuffer(device, &(VkBufferCreateInfo){.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 4096, .usage = usage}, NULL, &zeros));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, zeros, &needs);
    TRY(vkBindBufferMemory(device, zeros, allocate(needs), 0));

    TRY(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO}, NULL, &layout));
    VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0}, {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 16}, {2, 0, VK_FORMAT_R32_SINT, 32},
    };
    VkVertexInputBindingDescription binding = {0, 48, VK_VERTEX_INPUT_RATE_VERTEX};
    VkPipelineVertexInputStateCreateInfo input = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL, 0, 1, &binding, 3, attributes};
    Pipelines pipelines;
#define PIPELINE(name) TRY(create_##name##_pipeline(device, layout, (VkPipelineShaderStageCreateInfo[]){ \
    stage(VK_SHADER_STAGE_VERTEX_BIT, "surface.vert"), stage(VK_SHADER_STAGE_FRAGMENT_BIT, #name ".frag")}, &input, &pipelines));
#include "pipelines.h"

    VkCommandPool pool;
    VkCommandBuffer commands;
    TRY(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL, &pool));
    TRY(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pool, 0, 1}, &commands));
    TRY(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    vkCmdFillBuffer(commands, zeros, 0, VK_WHOLE_SIZE, 0);
    VkMemoryBarrier filled = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &filled, 0, NULL, 0, NULL);
    RECORD
    RECORD
    TRY(vkEndCommandBuffer(commands));
    /* What the layer objects to never reaches a GPU. */
    REQUIRE(!errors && draws >= 2);
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    TRY(vkQueueSubmit(queue, 1, &(VkSubmitInfo){.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands}, VK_NULL_HANDLE));
    TRY(vkQueueWaitIdle(queue));
    REQUIRE(!errors);
    _Exit(0);
}
