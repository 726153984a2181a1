import torch
img = torch.arange(2 * 4 * 4).reshape(1, 2, 4, 4).float()
patches = img.unfold(2, 2, 2).unfold(3, 2, 2)
print(patches.shape, patches.stride())
patches = patches.permute(0, 2, 3, 1, 4, 5).reshape(1, 4, -1)
print(patches)
back = torch.nn.functional.fold(patches.transpose(1, 2), output_size=(4, 4), kernel_size=2, stride=2)
print(torch.equal(back, img))
