# %% [markdown]
# # Permuting the axes of images
# Channels go last by reordering sizes and strides alike.
# <!-- start: permute -->

# %%
import torch

batch = 2  #@param {min:1, max:3}
channels = 3  #@param {min:1, max:4}

x = torch.arange(batch * channels * 4)
x = x.view(batch, channels, 2, 2)
image = x[0].permute(1, 2, 0)
print(image.shape, image.stride())
images = x.permute(0, 2, 3, 1)
print(images.shape, images.stride())
